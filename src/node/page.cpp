#include "node/page.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace alix {
namespace {

constexpr uint16_t kServerPageLayout = 4;

void store_model(Page& page, const ModelView& model, uint16_t fitted_error) {
  page.header.family = model.family;
  page.header.model_bytes = static_cast<uint16_t>(model.size);
  page.header.fitted_error = fitted_error;
  std::memcpy(page.body.data(), model.bytes, model.size);
}

}  // namespace

void start_page(Page& page, uint8_t level, const Range& fences) noexcept {
  std::memset(&page, 0, sizeof page);
  page.header.frame.lower = sizeof(NodeHeader);
  page.header.frame.upper = kPageBytes;
  page.header.frame.special = kPageBytes;
  page.header.frame.size_and_layout = kPageBytes | kServerPageLayout;
  page.header.magic = kMagic;
  page.header.format_version = kFormatVersion;
  page.header.level = level;
  page.header.fences = fences;
}

void copy_model(Page& page, const Page& from) noexcept {
  store_model(page, from.model(), from.header.fitted_error);
}

void set_model(Page& page, std::span<Key> keys, uint32_t count, const Preference& preference,
               const Page* replaced) noexcept {
  if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
  const Sample sample{keys, count};
  if (replaced != nullptr && replaced->header.items > sample.count / 8 &&
      mean_error(replaced->model(), sample) <= 1.25 * replaced->header.fitted_error + 1) {
    copy_model(page, *replaced);
    return;
  }
  const Model model = choose_model(sample, preference);
  store_model(page, model.view(),
              static_cast<uint16_t>(std::ceil(mean_error(model.view(), sample))));
}

}  // namespace alix
