relata_add_agent(hybrid hybrid.cpp rank_filter.cpp)
target_include_directories(hybrid PRIVATE .)
target_link_libraries(hybrid PRIVATE hwy::hwy)
