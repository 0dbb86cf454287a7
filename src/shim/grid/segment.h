/* Memory that the ranks of one node share for one call. It has no name and no descriptor, only its user can
 * attach it, and it ends with the last process that has. */
#ifndef HOIST_SEGMENT_H
#define HOIST_SEGMENT_H

#include "base/bell.h"
#include "shim/machine/machine.h"

/* By which other ranks find it. Each is a value for a vote. */
typedef struct {
    int64_t number, token;
} SegmentKey;

typedef struct {
    SegmentKey key;
    atomic_bool is_in_use; /* by the GPU */
    Bell changed;
    Cpus cpus;           /* of the ranks that have attached it */
    bool has_attached[]; /* for each rank */
} Segment;

/* Its bytes include the head. These two return NULL if they fail. */
Segment *create_segment(int64_t bytes);
Segment *attach_segment(SegmentKey key, int64_t bytes);

/* Allocates one of so many shares of it. Small pages would take several times as long as the copies, to
 * allocate, to map on each rank and to free. */
void make_huge_pages(Segment *segment, int64_t bytes, int64_t share, int64_t shares);

void detach_segment(Segment *segment);

#endif
