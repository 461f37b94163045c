#pragma once

#include <cstddef>

const char* spelling(std::size_t number);
