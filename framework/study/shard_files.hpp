// Finding a whole set of shards among the files that a user names.
#pragma once

#include "store/shards.hpp"

namespace relata {

struct ShardFile {
  Path file;
  Part part;
};

// Shards 1 to N of one piece of work, in order. Refuses any other set, naming all that is wrong with it.
std::vector<ShardFile> gather_shards(const Words& files, const Database::Notice& notice);

// "1-3,7" from numbers in rising order.
std::string number_ranges(const std::vector<std::int64_t>& numbers);

}  // namespace relata
