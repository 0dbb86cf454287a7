#include "segment.h"

#include <sys/mman.h>
#include <sys/random.h>
#include <sys/shm.h>

#include "blacs.h"

enum {
    HUGE_PAGE = 1 << 21,
    COLLAPSE =
        25, /* MADV_COLLAPSE, from Linux 6.1. It works although shared memory has no huge pages by default. */
};

/* At the start of a huge page, within a range that is reserved for the moment. */
static void *attach_aligned(int number, size_t bytes)
{
    const size_t page = (size_t)getpagesize(), used = (bytes + page - 1) / page * page;
    char *const range = mmap(NULL, used + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (range == MAP_FAILED)
        return NULL;
    const size_t before = -(uintptr_t)range % HUGE_PAGE;
    if (shmat(number, range + before, SHM_REMAP) != range + before) {
        munmap(range, used + HUGE_PAGE);
        return NULL;
    }
    munmap(range, before);
    munmap(range + before + used, HUGE_PAGE - before);
    return range + before;
}

static Segment *attach(int number, int64_t bytes)
{
    struct shmid_ds facts;

    if (shmctl(number, IPC_STAT, &facts) != 0 || facts.shm_segsz != (size_t)bytes)
        return NULL;
    void *const memory = attach_aligned(number, (size_t)bytes);
    if (memory)
        madvise(memory, (size_t)bytes, MADV_DONTFORK);
    return memory;
}

/* Linux lets others attach a segment that is marked for removal. */
Segment *create_segment(int64_t bytes)
{
    int64_t token = 0;

    if (getrandom(&token, sizeof token, GRND_NONBLOCK) != sizeof token)
        return NULL;
    const int number = shmget(IPC_PRIVATE, (size_t)bytes, 0600);
    Segment *const segment = attach(number, bytes);

    shmctl(number, IPC_RMID, NULL);
    if (segment)
        segment->key = (SegmentKey){number, token & LARGEST_VOTE};
    return segment;
}

/* In another container, the number may be that of some other segment. */
Segment *attach_segment(SegmentKey key, int64_t bytes)
{
    Segment *const segment = attach((int)key.number, bytes);

    if (!segment || segment->key.token == key.token)
        return segment;
    detach_segment(segment);
    return NULL;
}

/* The kernel makes one only where there is a page already. */
void make_huge_pages(Segment *segment, int64_t bytes, int64_t share, int64_t shares)
{
    const int64_t pages = bytes / HUGE_PAGE, first = pages * share / shares,
                  end = pages * (share + 1) / shares;
    char *const start = (char *)segment + first * HUGE_PAGE;

    for (int64_t i = 0; i < end - first; i++)
        madvise(start + i * HUGE_PAGE, 1, MADV_POPULATE_READ);
    madvise(start, (size_t)((end - first) * HUGE_PAGE), COLLAPSE);
}

void detach_segment(Segment *segment)
{
    if (segment)
        shmdt(segment);
}
