// What an import's subjects add up to.
#pragma once

#include "record/subject.hpp"

namespace relata {

// Of what is stored rather than of the files, so that it survives saving them again and changes with the recipe.
class Checksum {
 public:
  void add(std::string_view text);
  void add(const Design& design);
  void add(const Subject& subject);

  [[nodiscard]] std::string line() const;

 private:
  void add(std::uint64_t one, std::uint64_t other);

  std::uint64_t sum_ = 0;
};

struct Totals {
  // The subject has trials or a tally, not both.
  void add(const Subject& subject);
  [[nodiscard]] double accuracy() const { return correct / scored; }

  std::int64_t missed = 0;
  double scored = 0;
  double correct = 0;
  Checksum checksum;
};

}  // namespace relata
