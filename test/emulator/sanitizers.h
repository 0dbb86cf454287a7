// What the sanitizers must be told about fibers and device memory. Without them, all of this does nothing.
#pragma once

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define WITH_ASAN(...) __VA_ARGS__
#else
#define WITH_ASAN(...)
#endif

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
extern "C" void AnnotateIgnoreReadsBegin(const char *file, int line);
extern "C" void AnnotateIgnoreReadsEnd(const char *file, int line);
#define WITH_TSAN(...) __VA_ARGS__
#else
#define WITH_TSAN(...)
#endif

namespace emulator
{

// Hides the scheduler's own accesses, which the fibers make without any order that ThreadSanitizer knows of.
inline void stop_watching()
{
    WITH_TSAN(AnnotateIgnoreReadsBegin(__FILE__, __LINE__));
}

inline void resume_watching()
{
    WITH_TSAN(AnnotateIgnoreReadsEnd(__FILE__, __LINE__));
}

// What a fiber did before a release happens before what another does after a later acquire of the same
// object.
inline void release([[maybe_unused]] void *object)
{
    WITH_TSAN(__tsan_release(object));
}

inline void acquire([[maybe_unused]] void *object)
{
    WITH_TSAN(__tsan_acquire(object));
}

inline void set_addressable([[maybe_unused]] void *memory, [[maybe_unused]] size_t bytes,
                            [[maybe_unused]] bool addressable)
{
    WITH_ASAN((addressable ? __asan_unpoison_memory_region : __asan_poison_memory_region)(memory, bytes));
}

} // namespace emulator
