/* A routine's count is right in how it grows with a call's shape, and a profile in its scale. So a call is
 * placed between the two measured orders of its curve whose counts are nearest, and is corrected as they
 * would have to be. */
#include "model.h"

#include "description/cost.h"
#include "shim/machine/machine.h"

enum {
    CALL_LATENCY = 200000, /* waking the copy threads, and one round trip to the device */
    CPU_COPY_RATE = 4,     /* of one copy thread, in GB/s */
    ONE = 1 << 16,         /* of a factor */
};

/* The card of the routines' rates and of the built-in profile. */
static const CardFacts h100 = {"", .multiprocessors = 132, .single_rate = 66900, .double_rate = 66900,
                               .link_rate = 64};

static int64_t scaled(int64_t value, int64_t numerator, int64_t denominator)
{
    __extension__ const __int128 result = (__int128)value * numerator / max(denominator, 1);
    return result > INT64_MAX ? INT64_MAX : (int64_t)result;
}

/* Products reach four fifths of a card's rate at best. */
int64_t product_time(Cost cost, const CardFacts *card)
{
    const int64_t rate = real_type(cost.type) == REAL32 ? card->single_rate : card->double_rate;
    return max(scaled(cost.products, h100.multiprocessors, card->multiprocessors),
               scaled(cost.flops, 5, 4 * rate));
}

/* The copy threads reach three quarters of the link's, up to 32 GB/s. */
int64_t link_rate(const CardFacts *card)
{
    return card->link_rate ? max(min(card->link_rate * 3 / 4, h100.link_rate / 2), 1) : h100.link_rate / 2;
}

/* What the transfers take longer if the copy threads have only so many CPUs. */
static int64_t copy_delay(Cost cost, const CardFacts *card, int64_t cpus)
{
    return max(cost.bytes / (CPU_COPY_RATE * cpus) - cost.bytes / link_rate(card), 0);
}

static int64_t gpu_busy_time(Cost cost, const CardFacts *card)
{
    return plus(product_time(cost, card), cost.bytes / link_rate(card));
}

static int64_t gpu_time(Cost cost, const CardFacts *card)
{
    return plus(gpu_busy_time(cost, card), plus(cost.waits, CALL_LATENCY));
}

/* By Amdahl's law, through the two that were measured. */
static int64_t time_on_threads(const Sample *sample, int64_t measured, int64_t threads)
{
    const int64_t gain = scaled(scaled(sample->one_thread - sample->all_threads, measured, measured - 1),
                                threads - 1, threads);
    const int64_t time = measured > 1 ? sample->one_thread - gain : sample->one_thread;
    return max(time, max(sample->one_thread / threads, 1));
}

/* A measured order: the CPU time that is counted for it, and the factors that make its counts right. */
typedef struct {
    int64_t place, cpu, gpu;
} Correction;

static Correction correction_at(const Sample *sample, const Profile *profile, const CardFacts *card,
                                int64_t threads)
{
    const Cost counted = sample->counted;

    return (Correction){counted.cpu,
                        scaled(1000 * time_on_threads(sample, profile->threads, threads), ONE, counted.cpu),
                        scaled(1000 * sample->gpu, ONE, gpu_time(counted, card))};
}

/* Beyond the largest measured order, what the threads lose against a perfect speed-up grows only with n^2. */
static int64_t extrapolated(int64_t factor, int64_t perfect, int64_t growth)
{
    int64_t sixteenths = 16; /* of the ratio of the orders, whose cube is growth / ONE */

    while (volume(ONE / 16 / 16 / 16, sixteenths, sixteenths, sixteenths) < growth)
        sixteenths += sixteenths / 16;
    return perfect + scaled(factor - perfect, 16, sixteenths);
}

/* card is the profile's. */
static Correction correction_for(Cost cost, const Profile *profile, const CardFacts *card, int64_t threads)
{
    const Curve *curve = curve_for(profile, cost);
    Correction below = correction_at(curve->samples, profile, card, threads);

    if (cost.cpu <= below.place)
        return below;
    for (int i = 1; i < curve->count; i++) {
        const Correction above = correction_at(&curve->samples[i], profile, card, threads);
        const int64_t part = cost.cpu - below.place, whole = above.place - below.place;
        if (part < whole)
            return (Correction){cost.cpu, below.cpu + scaled(above.cpu - below.cpu, part, whole),
                                below.gpu + scaled(above.gpu - below.gpu, part, whole)};
        below = above;
    }
    const int64_t alone = correction_at(&curve->samples[curve->count - 1], profile, card, 1).cpu;
    below.cpu = extrapolated(below.cpu, alone / threads, scaled(cost.cpu, ONE, below.place));
    return below;
}

/* A library that is faster than OpenBLAS is also taken to make full use of further threads, as OpenBLAS does
 * not. */
static Correction default_correction(Cost cost, const Profile *profile, const Vendor *vendor, int64_t threads)
{
    const int64_t as_measured = vendor->percent < 100 ? min(threads, profile->threads) : threads;
    Correction factors = correction_for(cost, profile, &h100, as_measured);

    factors.cpu = scaled(factors.cpu, vendor->percent * as_measured, 100 * threads);
    return factors;
}

/* A batch has no curve. */
static Forecast forecast_with(Cost cost, Calibration calibration, const Vendor *vendor, int64_t threads,
                              const CardFacts *card)
{
    Forecast f = {.threads = 1};
    Correction factors = {0, ONE, ONE};

    if (curve_for(calibration.profile, cost)) {
        f.measured = calibration.is_own;
        f.threads = threads;
        factors = f.measured ? correction_for(cost, calibration.profile, card, threads)
                             : default_correction(cost, calibration.profile, vendor, threads);
    }
    f.cpu = plus(scaled(cost.cpu, factors.cpu, ONE), cost.serial);
    f.gpu = scaled(gpu_time(cost, card), factors.gpu, ONE);
    f.gpu_waits = f.gpu - scaled(gpu_busy_time(cost, card), factors.gpu, ONE);
    return f;
}

/* A library that does not tell its threads is taken to use as many as the profile's. The user's profile was
 * measured on at least as many CPUs as it has threads, and as the process has. */
Forecast forecast(Cost cost, Library library, const CardFacts *card)
{
    const CardFacts *const assumed = card ? card : &h100;
    const Calibration calibration = calibration_for(cost, card, library.vendor);
    const int64_t threads = library.threads ? max(library.threads(), 1) : calibration.profile->threads;
    const int64_t measured_cpus =
        calibration.is_own ? max(calibration.profile->threads, process_cpus()) : INT32_MAX;
    Forecast f = forecast_with(cost, calibration, library.vendor, min(threads, cpu_quota()), assumed);

    f.gpu = plus(f.gpu, copy_delay(cost, assumed, process_cpus()) - copy_delay(cost, assumed, measured_cpus));
    return f;
}

/* Like cards may sit on unlike links. */
Forecast common_forecast(Cost cost, Calibration calibration, const Vendor *vendor, int64_t threads,
                         const CardFacts *card)
{
    CardFacts common = card ? *card : h100;

    common.link_rate = h100.link_rate;
    return forecast_with(cost, calibration, vendor, threads, &common);
}
