#pragma once

#include "io/import/lines.hpp"

namespace bladerow::foreign {

/// What stands between NI_BEGIN and NI_END in a geomTurbo file, or the whole file.
struct Block {
  std::string name;      ///< in lower case
  std::string argument;  ///< the same
  int first_line = 1;
  int last_line = 1;
  std::vector<Line> lines;  ///< its own, without comments or empty ones
  std::vector<Block> blocks;

  /// What follows a keyword, which is given in lower case.
  std::optional<Line> find(std::string_view keyword) const;
};

/// A line's first word, in lower case.
std::string keyword_of(const Line& line);

/// The result refers to the text.
Block read_blocks(const Text& text);

/// Steps through a block's lines.
class BlockReader {
 public:
  BlockReader(std::string file, const Block& block, std::size_t next)
      : file_(std::move(file)), block_(block), next_(next) {}

  const Line& line(const std::string& what);

  /// A count of things that each need at least a line.
  std::size_t count(std::size_t least, const std::string& what);

  /// A line that names the coordinates, such as XYZ or ZRTH, then a count and that many points. The axis is
  /// z.
  Loop points(const std::string& what);

 private:
  std::string file_;
  const Block& block_;
  std::size_t next_;
};

}  // namespace bladerow::foreign
