# Builds a file into bladerow_io, as a function of assets.hpp.
function(bladerow_asset name file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "io/plot/assets.hpp"
asm(R"(.pushsection .rodata
bladerow_@name@_start: .incbin "@file@"
bladerow_@name@_end: .popsection)");
extern "C" __attribute__((visibility("hidden"))) const char bladerow_@name@_start[], bladerow_@name@_end[];
std::string_view bladerow::plot::@name@() { return {bladerow_@name@_start, bladerow_@name@_end}; }
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file} COMPILE_OPTIONS -fno-lto)
  target_sources(bladerow_io PRIVATE ${source})
endfunction()

find_file(BLADEROW_FONT DejaVuSans.ttf REQUIRED DOC "The TrueType font for the lettering of PNG pictures"
          PATHS /usr/share/fonts /usr/local/share/fonts ENV CONDA_PREFIX
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts truetype TTF fonts)
find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(bladerow_io SYSTEM PRIVATE ${STB_INCLUDE_DIR})

bladerow_asset(font_file ${BLADEROW_FONT})
bladerow_asset(style_sheet ${CMAKE_CURRENT_LIST_DIR}/page.css)
bladerow_asset(viewer_script ${CMAKE_CURRENT_LIST_DIR}/viewer.js)
bladerow_asset(view_template ${CMAKE_CURRENT_SOURCE_DIR}/view_template.py)
