// The design that imported subjects share.
#pragma once

#include "dataset/items/answer_key.hpp"

namespace relata {

struct Layout {
  // Puts the intake's rows in order of time, then works out the segments and which items are the better.
  Layout(Intake& intake, const Recipe& recipe, const std::string& name);
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  Design design;
  std::vector<std::uint16_t> segment_of_setting;
  std::optional<AnswerKey> key;  // empty for a table by distance
};

}  // namespace relata
