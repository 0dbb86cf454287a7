// The emulated card's side of control.h.
#pragma once

#include <memory>

#include "control.h"

namespace emulator
{

void open_control();

// Counts an operation of this kind, and tells whether it is the one to fail.
bool strikes(Fault kind);
bool has_crashed();
bool is_crowded();

// The card owns it until disown().
void *own(std::shared_ptr<void> resource);
void disown(void *resource);

} // namespace emulator
