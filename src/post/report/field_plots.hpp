#pragma once

#include "io/plot/plot.hpp"
#include "src/post/fields.hpp"
#include "src/post/report/pictures.hpp"
#include "src/post/report/sheet.hpp"

namespace bladerow::report {

/// Contours of a field, or "schlieren", on a cut. Throws InputError as field_png does.
plot::Plot field_plot(const FlowFields& fields, const std::string& field, const Cut& cut, Vec2 frame,
                      const PictureOptions& options = {});

/// The same on an axial sheet, with no title.
plot::Plot cross_plot(const FlowFields& fields, const std::string& field, std::size_t row, const Sheet& sheet,
                      int passages = 1);

/// The colours that suit a field with these values.
plot::ColourScale colour_scale(const std::string& field, const std::vector<plot::Patch>& patches);

/// Gives contour plots of one field the same colours.
void share_colour_scale(const std::string& field, std::vector<plot::Plot>& plots);

/// "name: " if the case has several rows, to start a title.
std::string row_prefix(const Case& setup, std::size_t row);

}  // namespace bladerow::report
