#pragma once

#include "io/input/section.hpp"

// The steps of reading a case, in order. Each fills its part of the reading's result.
namespace bladerow::input {

/// `flow` and `reynolds`.
void read_flow_kind(const Section& top);

/// `passage`, `mesh` and `rows`.
void read_geometry(const Section& top);

/// `passage`. Gives whether the case means to have endwalls.
bool read_passage(const Section& section);

/// Decides PassageInput::bent, once the rows are read.
void settle_passage(Reading& reading);

/// A row's `profile` or `sections`; also its pitch, if only a MISES file gives that.
void read_blade(const Section& section, RowInput& row);

/// A row's `splitters`, after its own blade.
void read_splitters(const Entry& list, RowInput& row);

/// A row's `shape` and `compound_lean`.
void read_shape(const Section& section, RowInput& row);

/// `passage.slip`, and a row's `hub`, `casing` and `transition`.
void read_slip(const Entry& entry);
void read_walls(const Section& section, RowInput& row);

/// `gas`, `inlet` and `outlet`.
void read_flow(const Section& top);

/// Values that are each allowed but cannot hold together, or that look like slips of unit. Whatever
/// could not be read is zero or empty, and is passed over.
void check_sizes(Reading& reading);
void check_operating_point(Reading& reading);
void check_viscous(Reading& reading);

/// Only warns, and needs a case with no faults.
void check_angles(Reading& reading);

/// Opens a map that a file's name alone may stand for.
inline Section table_section(const Entry& entry, const Keys& keys) {
  if (entry.value.is_scalar()) entry.value.expand_file_name();
  return {entry, keys};
}

}  // namespace bladerow::input
