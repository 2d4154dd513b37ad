#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>

#include "io/case.hpp"
#include "io/input/document.hpp"
#include "io/input/keys.hpp"
#include "io/input/table.hpp"

namespace bladerow::input {

/// One case being read, with all that has been found wrong so far.
struct Reading {
  std::filesystem::path file;
  Case result;
  std::vector<std::string> faults;
  std::set<std::string> bare;  ///< dotted keys whose number had no unit
  std::size_t table_bytes = 0;
  bool lenient = false;  ///< as in TableSource
  bool annular = false;  ///< as the case means to be, even if its hub and casing could not be read
  std::set<std::string> turned_round;  ///< the keys of annulus lines whose files have x falling

  void fail(const std::string& key, const std::string& message);
  void warn(const std::string& key, const std::string& message);
  std::string place_of(const Value& value) const;
};

/// A value with its dotted key. Whatever cannot be read is noted as a fault, and gives nothing.
struct Entry {
  Reading& reading;
  Value& value;
  std::string path;

  Entry item(std::size_t index) const;
  void fail(const std::string& message) const;

  /// Notes that the value is not what it `must` be.
  void refuse(const std::string& must) const;

  /// SI, with angles in radians.
  std::optional<double> number(const Key& key) const;

  /// A list of points, each of `least` to `most` lengths. Numbers with no unit are in `unit`.
  std::optional<std::vector<Vec3>> points(std::size_t least, std::size_t most, const Unit& unit) const;
};

/// A map of known keys. Unknown, repeated, rival and missing keys are noted when it is opened, and defaults
/// are written into it.
class Section {
 public:
  Section(const Entry& entry, const Keys& keys);

  std::optional<Entry> entry(std::string_view key) const;
  bool has(std::string_view key) const { return map_.value.find(key) != nullptr; }

  /// Whether the key is there, or is probably what an unknown one was meant to be.
  bool attempted(const std::string& key) const { return has(key) || meant_.contains(key); }

  /// The map under a key, empty if there is none.
  Section section(const std::string& key, const Keys& keys) const;

  std::optional<double> number(std::string_view key) const;
  std::optional<int> whole(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  std::optional<std::string> text(std::string_view key) const;

  /// One of the key's words, spelt as the key has it; empty if absent.
  std::string word(std::string_view key) const;

  /// Hands the table under `file` or `table` to `parse`, noting what that throws. A file's text takes the
  /// place of its name in the map.
  void read_table(const std::function<void(const TableSource&)>& parse) const;

  /// Of `units`; null if absent.
  const Unit* length_unit() const;

  /// At the key's own line, or else at the map's.
  void fail(std::string_view key, const std::string& message) const;
  void fail(const std::string& message) const;

  std::string path_of(std::string_view key) const;
  Reading& reading() const { return map_.reading; }
  Value& value() const { return map_.value; }

 private:
  const Key* known(std::string_view key) const;
  void refuse_unknown(const Entry& entry);
  void check_entries();
  std::vector<std::string> read_columns() const;

  Entry map_;
  const Keys& keys_;
  std::set<std::string> meant_;
  bool broken_ = false;  // not a map at all, so that nothing more is said of it
};

}  // namespace bladerow::input
