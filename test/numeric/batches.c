#include "batches.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

bool batches_run_on_cpu(void)
{
    const char *mode = getenv("HOIST_MODE");
    return mode && strcmp(mode, "cpu") == 0;
}

int next_layout(void)
{
    static int layout;
    layout = (layout + 11) % LAYOUTS;
    return layout;
}

Call start_item(Shape shape, uint64_t seed)
{
    Call call = start_case(shape, seed);

    if (shape.routine == GELS) {
        Call factors = new_call(sized(plain_shape(GEQRF, shape.precision), shape.m, shape.n), GUARDED, seed);
        const Array tau = factors.arrays[TAU];
        factors.arrays[TAU] = call.arrays[TAU];
        call.arrays[TAU] = tau;
        release_call(&factors);
    }
    return call;
}

/* Device memory comes from the driver, if there is one. The emulator's is the host's. */
static struct {
    int (*allocate)(void **memory, size_t bytes);
    int (*copy)(void *to, const void *from, size_t bytes);
    int (*free)(void *memory);
} driver;

static void start_driver(void)
{
    int (*initialize)(unsigned), (*retain)(void **, int), (*make_current)(void *);
    const char *module = getenv("HOIST_TEST_MODULE");
    void *context;

    if (driver.copy || (module && strstr(module, "libhoist-emulator")))
        return;
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    *(void **)&initialize = dlsym(library, "cuInit");
    *(void **)&retain = dlsym(library, "cuDevicePrimaryCtxRetain");
    *(void **)&make_current = dlsym(library, "cuCtxSetCurrent");
    *(void **)&driver.allocate = dlsym(library, "cuMemAlloc_v2");
    *(void **)&driver.copy = dlsym(library, "cuMemcpy");
    *(void **)&driver.free = dlsym(library, "cuMemFree_v2");
    EXPECT(!initialize(0) && !retain(&context, 0) && !make_current(context));
}

/* Host memory, and where the batch sees it. */
typedef struct {
    char *host, *given;
    size_t bytes;
} Memory;

static Memory new_memory(size_t bytes, int layout)
{
    Memory memory = {allocate(bytes, 1), NULL, bytes};

    memset(memory.host, 0xff, bytes);
    memory.given = memory.host;
    if (layout & ON_DEVICE && driver.allocate && bytes > 0)
        EXPECT(!driver.allocate((void **)&memory.given, bytes));
    return memory;
}

static void send(Memory memory)
{
    if (memory.given != memory.host)
        EXPECT(!driver.copy(memory.given, memory.host, memory.bytes));
}

/* The copy waits for the default stream. */
static void receive(Memory memory)
{
    if (memory.given != memory.host)
        EXPECT(!driver.copy(memory.host, memory.given, memory.bytes) && !driver.free(memory.given));
}

typedef struct {
    Memory items, pointers;
    hoist_array array;
    Dense first; /* the first item, on the host */
    size_t item_bytes;
} Packed;

static void copy_item(const Packed *p, const Call *call, int slot, int item, bool in)
{
    const Dense theirs = stored_array(call, slot);
    const size_t size = element_bytes(theirs.precision);
    Dense ours = p->first;

    ours.data += p->item_bytes * (size_t)item;
    for (int j = 0; j < ours.n; j++)
        for (int i = 0; i < ours.m; i++) {
            char *place = part(ours, i, j, 1, 1).data, *own = part(theirs, i, j, 1, 1).data;
            memcpy(in ? place : own, in ? own : place, size);
            if (!in)
                memset(place, 0xff, size);
        }
}

static Packed pack(const Call *calls, int count, int slot, int layout)
{
    const Dense shape = stored_array(calls, slot);
    const bool by_rows = (slot == A && layout & ROW_MAJOR_A) || (slot == B && layout & ROW_MAJOR_B);
    const int gap = layout & NO_GAPS ? 0 : 1, ld = (by_rows ? shape.n : shape.m) + gap;
    const int64_t stride = (int64_t)ld * (by_rows ? shape.m : shape.n) + gap;
    Packed p = {.item_bytes = (size_t)stride * element_bytes(shape.precision)};

    p.items = new_memory(p.item_bytes * (size_t)count, layout);
    p.pointers = new_memory(sizeof(void *) * (size_t)count, layout);
    p.first =
        (Dense){shape.precision, shape.m, shape.n, by_rows ? ld : 1, by_rows ? 1 : ld, false, p.items.host};
    p.array = layout & POINTERS ? (hoist_array){p.pointers.given, HOIST_POINTERS, ld, by_rows}
                                : (hoist_array){p.items.given, stride, ld, by_rows};
    for (int i = 0; i < count; i++) {
        copy_item(&p, &calls[i], slot, i, true);
        ((char **)p.pointers.host)[i] = p.items.given + p.item_bytes * (size_t)i;
    }
    send(p.items);
    send(p.pointers);
    return p;
}

/* Expects that the gaps are as they were. */
static void unpack(const Packed *p, const Call *calls, int count, int slot)
{
    bool untouched = true;

    receive(p->items);
    receive(p->pointers);
    for (int i = 0; i < count; i++)
        copy_item(p, &calls[i], slot, i, false);
    for (size_t i = 0; i < p->items.bytes; i++)
        untouched &= p->items.host[i] == (char)0xff;
    EXPECT(untouched);
    free(p->items.host);
    free(p->pointers.host);
}

const char *run_as_batch(Call *calls, int count, int layout)
{
    hoist_array arrays[ARRAYS];
    Packed packed[ARRAYS];

    if (batches_run_on_cpu())
        layout &= ~ON_DEVICE;
    if (layout & ON_DEVICE)
        start_driver();
    for (int slot = 0; slot < ARRAYS; slot++) {
        packed[slot] = pack(calls, count, slot, layout);
        arrays[slot] = packed[slot].first.m > 0 ? packed[slot].array : (hoist_array){.ld = 1};
    }

    const Memory info = new_memory(sizeof(int) * (size_t)count, layout);
    hoist_batch batch = {(hoist_precision)calls->shape.precision, count, (int *)info.given,
                         .on_device = layout & ON_DEVICE};
    batch.workspace_query = &batch.workspace_bytes;
    EXPECT(call_batch(&batch, calls->shape, arrays) == HOIST_OK);
    const Memory workspace = new_memory(batch.workspace_bytes, layout);
    batch.workspace = workspace.given;
    batch.workspace_query = NULL;
    if (batch.workspace_bytes > 0) {
        batch.workspace_bytes--;
        EXPECT(call_batch(&batch, calls->shape, arrays) == HOIST_BAD_WORKSPACE);
        batch.workspace_bytes++;
    }
    EXPECT(call_batch(&batch, calls->shape, arrays) == HOIST_OK);
    const char *line = last_log_line();
    EXPECT(strstr(line, batches_run_on_cpu() ? "route=cpu" : "route=gpu"));

    for (int slot = 0; slot < ARRAYS; slot++)
        unpack(&packed[slot], calls, count, slot);
    receive(info);
    receive(workspace);
    for (int i = 0; i < count; i++) {
        calls[i].info = ((const int *)info.host)[i];
        if (takes(calls->shape, ARG_LWORK))
            set(view(&calls[i], WORK), 0, 0, calls[i].lwork); /* a batch has no WORK */
    }
    free(info.host);
    free(workspace.host);
    return line;
}
