\set action random(1, 20)
\set index random(1, 3)
\set low random(-20000, 1000000)
\set width random_exponential(1, 1000000, 8)
\if :action = 1
  SELECT alix_check((ARRAY['tiny', 'plain', 'code'])[:index]::regclass, true);
\elif :action = 2
  SELECT compare_scans((ARRAY['tiny', 'plain', 'code'])[:index]::regclass);
\elif :action <= 6
  SELECT compare_scans((ARRAY['tiny', 'plain', 'code'])[:index]::regclass,
    format('@ = ANY (%L)', array_agg(:low / 1000 * 1000 + i % 100 + i / 100 * 50000)))
  FROM generate_series(-200, 200) i;
\else
  SELECT compare_scans((ARRAY['tiny', 'plain', 'code'])[:index]::regclass,
    format('@ BETWEEN %s AND %s', :low, :low + :width));
\endif
