cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
project(distance_effect LANGUAGES CXX)

# Uses an installed relata, or with -DRELATA_GIT=URL builds one from its repository.
if(RELATA_GIT)
  include(FetchContent)
  FetchContent_Declare(relata GIT_REPOSITORY "${RELATA_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(relata)
else()
  find_package(relata REQUIRED)
endif()

add_executable(distance_effect distance_effect.cpp)
target_link_libraries(distance_effect PRIVATE relata::relata)
