#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bladerow::plot {

/// Makes any bytes safe as the text of an element or of a quoted attribute, in HTML or SVG.
std::string escape(std::string_view text);

std::string base64(std::string_view bytes);

/// A piece of a page. Text gets in only by being escaped, so a user's words cannot become markup.
class Html {
 public:
  Html() = default;
  Html(std::string_view text) : markup_(escape(text)) {}
  Html(const std::string& text) : markup_(escape(text)) {}
  Html(const char* text) : markup_(escape(text)) {}

  /// For markup that the program wrote itself.
  static Html trusted(std::string markup);

  Html& operator+=(const Html& more);
  friend Html operator+(Html first, const Html& second) { return std::move(first += second); }
  const std::string& markup() const { return markup_; }
  bool empty() const { return markup_.empty(); }

 private:
  std::string markup_;
};

Html element(std::string_view tag, const Html& content, std::string_view style_class = {});

/// A link to a file, which stays a path under the page's folder whatever characters it has.
Html file_link(std::string_view relative_path, const Html& content);

/// The first row is the heading.
Html table(const std::vector<std::vector<Html>>& rows);

struct Section {
  std::string title;
  Html content;  ///< a section with none is left out
};

/// A whole page with its style sheet, whose content policy forbids it to load anything.
std::string page(std::string_view title, const Html& opening, const std::vector<Section>& sections);

}  // namespace bladerow::plot
