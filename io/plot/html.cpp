#include "io/plot/html.hpp"

#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cstdint>

#include "io/input/text.hpp"
#include "io/plot/assets.hpp"

namespace bladerow::plot {

std::string escape(std::string_view text) {
  constexpr std::u32string_view markup = U"&<>\"";
  constexpr const char* entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
  std::string safe;
  for (const char32_t point : input::code_points(text)) {
    const bool control =
        (point < ' ' && point != '\n' && point != '\r' && point != '\t') || (point >= 0x7f && point < 0xa0);
    if (const std::size_t n = markup.find(point); n != markup.npos) {
      safe += entities[n];
    } else if (control || point >= 0x80 || point == '\'') {
      safe += fmt::format("&#{};", static_cast<std::uint32_t>(control ? U'\ufffd' : point));
    } else {
      safe += static_cast<char>(point);
    }
  }
  return safe;
}

std::string base64(std::string_view bytes) {
  using namespace boost::archive::iterators;
  using Digits = base64_from_binary<transform_width<const char*, 6, 8>>;
  return std::string(Digits(bytes.data()), Digits(bytes.data() + bytes.size()))
      .append((3 - bytes.size() % 3) % 3, '=');
}

Html Html::trusted(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html element(std::string_view tag, const Html& content, std::string_view style_class) {
  const std::string attribute = style_class.empty() ? "" : fmt::format(" class=\"{}\"", escape(style_class));
  return Html::trusted(fmt::format("<{0}{1}>{2}</{0}>", tag, attribute, content.markup()));
}

Html file_link(std::string_view relative_path, const Html& content) {
  std::string address = "./";
  for (const char letter : relative_path) {
    const bool plain = (letter >= '-' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
                       (letter >= 'A' && letter <= 'Z') || letter == '_';
    address += plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return Html::trusted(fmt::format("<a href=\"{}\">{}</a>", address, content.markup()));
}

Html table(const std::vector<std::vector<Html>>& rows) {
  Html body;
  for (const std::vector<Html>& row : rows) {
    Html cells;
    for (const Html& cell : row) cells += element(body.empty() ? "th" : "td", cell);
    body += element("tr", cells) + "\n";
  }
  return element("div", element("table", body), "table");
}

std::string page(std::string_view title, const Html& opening, const std::vector<Section>& sections) {
  std::string links;
  std::string body;
  int number = 0;
  for (const Section& section : sections) {
    if (section.content.empty()) continue;
    links += fmt::format("<a href=\"#part{}\">{}</a> ", ++number, escape(section.title));
    body += fmt::format("<section id=\"part{}\"><h2>{}</h2>\n{}</section>\n", number, escape(section.title),
                        section.content.markup());
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="bladerow {4}">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>{1}</style></head>
<body><header><h1>{0}</h1>{2}<nav>{5}</nav></header>
{3}<footer>Made by bladerow {4}</footer></body></html>
)",
                     escape(title), style_sheet(), opening.markup(), body, BLADEROW_VERSION, links);
}

}  // namespace bladerow::plot
