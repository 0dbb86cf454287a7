/* The HOIST_* settings. They are read at the first call, or for the first process's report. So other
 * processes never see a warning. */
#ifndef HOIST_CONFIG_H
#define HOIST_CONFIG_H

#include "contract/batch.h"
#include "contract/cards.h"
#include "log_file.h"
#include "rank.h"

typedef enum { MODE_AUTO, MODE_GPU, MODE_CPU } Mode;

typedef struct {
    Mode mode;
    bool log;
    bool report, json;
    bool verify;
    bool leaves_blas; /* alone, and out of the log and the report */
    LogFile log_file, json_file;
    const char *module;  /* the tests' stand-in for the GPU module, or NULL */
    const char *machine; /* the same for the directory that has /dev, /proc and /sys */
    uint64_t memory_limit;
    BatchKernel batch_kernel;
    Devices devices; /* none if they are not set */
    Rank rank;
} Config;

const Config *config(void);

static inline bool is_reporting(const Config *settings)
{
    return settings->report || settings->json;
}

/* As HOIST_BATCH_KERNEL and the log spell it. */
const char *kernel_name(BatchKernel kernel);

#endif
