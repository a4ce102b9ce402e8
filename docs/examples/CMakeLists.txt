cmake_minimum_required(VERSION 3.18)
project(washer C)

find_package(zeroset REQUIRED)

add_executable(washer washer.c)
target_link_libraries(washer PRIVATE zeroset::zeroset)

add_executable(washer_static washer.c)
target_link_libraries(washer_static PRIVATE zeroset::static)
