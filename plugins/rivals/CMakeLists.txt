relata_add_agent(asymmetric asymmetric.cpp)
relata_add_agent(betasort betasort.cpp)
relata_add_agent(elo elo.cpp)
relata_add_agent(q-learning q_learning.cpp)
relata_add_agent(random random.cpp)
relata_add_agent(value-transfer value_transfer.cpp)

add_library(beta_odds STATIC beta_odds.cpp)
target_include_directories(beta_odds PUBLIC .)
target_link_libraries(beta_odds PRIVATE hwy::hwy)
target_link_libraries(betasort PRIVATE beta_odds)

# Without these, g++ vectorises neither a loop of unknown length nor one that compares.
target_compile_options(betasort PRIVATE -ftree-vectorize -fno-trapping-math)
