/* A call's time on each route, on this machine. */
#ifndef HOIST_MODEL_H
#define HOIST_MODEL_H

#include "calibration.h"

/* In nanoseconds. The GPU's include the transfers. */
typedef struct {
    int64_t cpu, gpu;
    int64_t gpu_waits; /* the part in which other calls can use the card */
    int64_t threads;   /* of the LAPACK */
    bool measured;     /* on this machine */
} Forecast;

/* Before any correction: the time of a cost's products, and the bytes that move in a nanosecond. */
int64_t product_time(Cost cost, const CardFacts *card);
int64_t link_rate(const CardFacts *card);

/* Without a card, it is taken to be an H100, or the one in the user's profile. */
Forecast forecast(Cost cost, Library library, const CardFacts *card);

/* The same from this profile, with so many threads, and from nothing else that may differ among processes. */
Forecast common_forecast(Cost cost, Calibration calibration, const Vendor *vendor, int64_t threads,
                         const CardFacts *card);

#endif
