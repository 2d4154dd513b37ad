#include "io/input/case_parts.hpp"

namespace bladerow::input {

void read_shape(const Section& section, RowInput& row) {
  row.compound_lean = section.number("compound_lean").value_or(0);
  if (!section.has("shape")) return;
  const Section shape = section.section("shape", keys::shape());
  auto key = keys::shape().begin();
  for (Reshaping::Stations* stations : {&row.shape.bend, &row.shape.thicken}) {
    for (double& value : *stations) value = shape.number((key++)->name).value_or(0);
  }
  const auto profile = section.entry("profile");
  if (profile && profile->value.is_scalar() && std::holds_alternative<std::monostate>(row.blade))
    section.reading().warn(section.path_of("shape"), "not used, since the row has no blade.");
}

}  // namespace bladerow::input
