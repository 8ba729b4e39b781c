# Both packages hold the committed tree.

release = alix-$(shell sed -n "s/^default_version = '\(.*\)'/\1/p" alix.control)

dist:
	@mkdir -p build
	git archive --prefix=$(release)/ --output=build/$(release).zip HEAD

deb:
	@scripts/install-packages deb
	rm -rf build/deb && mkdir -p build/deb
	git archive HEAD | tar -x -C build/deb
	cd build/deb && touch debian/control && pg_buildext updatecontrol && \
	  env -u MAKEFLAGS -u PG_CONFIG dpkg-buildpackage --build=binary --no-sign
	rm -rf build/deb

.PHONY: dist deb
