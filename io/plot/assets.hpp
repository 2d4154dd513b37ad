#pragma once

#include <string_view>

// Files that assets.cmake builds into the library.
namespace bladerow::plot {

std::string_view style_sheet();    ///< page.css
std::string_view viewer_script();  ///< viewer.js
std::string_view view_template();  ///< ../view_template.py
std::string_view font_file();      ///< DejaVu Sans, which carries its own licence notice

}  // namespace bladerow::plot
