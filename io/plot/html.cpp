#include "io/plot/html.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>

#include "io/plot/assets.hpp"

namespace bladerow::plot {

std::u32string code_points(std::string_view text) {
  constexpr char32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
  std::u32string points;
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const int length = std::countl_one(lead);
    bool sound = length != 1 && length <= 4;
    char32_t point = lead & (0x7fU >> length);
    for (int more = 1; sound && more < length; ++more) {
      sound = at < text.size() && (text[at] & 0xc0) == 0x80;
      if (sound) point = point << 6 | (text[at++] & 0x3f);
    }
    sound = sound && point >= least_of_length[length] && point <= 0x10ffff && (point >> 11) != 0x1b;
    const bool control =
        (point < ' ' && point != '\n' && point != '\r' && point != '\t') || (point >= 0x7f && point < 0xa0);
    points += sound && !control ? point : U'\ufffd';
  }
  return points;
}

std::string escape(std::string_view text) {
  std::string safe;
  for (const char32_t point : code_points(text)) {
    switch (point) {
      case '&':
        safe += "&amp;";
        break;
      case '<':
        safe += "&lt;";
        break;
      case '>':
        safe += "&gt;";
        break;
      case '"':
        safe += "&quot;";
        break;
      default:
        if (point < 0x80 && point != '\'') {
          safe += static_cast<char>(point);
        } else {
          safe += fmt::format("&#{};", static_cast<std::uint32_t>(point));
        }
    }
  }
  return safe;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t n = 0; n < group.size(); ++n)
      bits |= static_cast<std::uint8_t>(group[n]) << (16 - 8 * n);
    for (std::size_t n = 0; n < 4; ++n) text += n <= group.size() ? digits[bits >> (18 - 6 * n) & 63] : '=';
  }
  return text;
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
