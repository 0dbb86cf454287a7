#pragma once

#include <functional>

#include "fibers.h"

namespace emulator
{

Error queue(Stream *stream, std::function<void()> operation);

}
