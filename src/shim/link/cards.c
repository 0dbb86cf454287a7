#include "cards.h"

#include <string.h>

#include "shim/process/config.h"
#include "shim/process/message.h"

enum { MOST_CARDS = 64 };

bool has_card(const Devices *devices, int count, int number)
{
    for (int i = 0; i < count; i++)
        if (devices->cards[i] == number)
            return true;
    return false;
}

/* Devices that reduce a matrix together must compute the same bits, and so must the ranks of a job. */
static bool are_alike(const CardFacts *a, const CardFacts *b)
{
    return strcmp(a->name, b->name) == 0 && a->multiprocessors == b->multiprocessors;
}

static bool can_serve(const Backend *backend, const Devices *named, int count)
{
    CardFacts first = {0}, facts;

    for (int i = 0; i < named->count; i++) {
        const int number = named->cards[i];
        const char *refusal =
            number < count ? backend->describe_card(number, &facts) : "there is no such card";

        if (!refusal && i == 0)
            first = facts;
        if (!refusal && !are_alike(&facts, &first))
            refusal = "it is of another model than the first";
        if (refusal) {
            say("HOIST_DEVICES names card %d, but %s; it takes like cards from 0 to %d; using one card",
                number, refusal, count - 1);
            return false;
        }
    }
    return named->count > 0;
}

static void take_named(ChosenCards *chosen, const Devices *named, int64_t rank)
{
    Devices *const devices = &chosen->devices;

    devices->count = named->count;
    for (int i = 0; i < named->count; i++) {
        devices->cards[i] = named->cards[(rank + i) % named->count];
        chosen->usable += !has_card(devices, i, devices->cards[i]);
        chosen->apart += chosen->usable == i + 1;
    }
}

static void take_one(ChosenCards *chosen, const Backend *backend, int count, int64_t rank)
{
    int usable[MOST_CARDS];

    for (int i = 0; i < min(count, MOST_CARDS); i++) {
        CardFacts facts;
        if (backend->describe_card(i, &facts) || (chosen->usable > 0 && !are_alike(&facts, &chosen->facts)))
            continue;
        chosen->facts = facts;
        usable[chosen->usable++] = i;
    }
    if (chosen->usable > 0)
        chosen->devices = (Devices){1, {usable[rank % chosen->usable]}};
    chosen->apart = chosen->devices.count;
}

ChosenCards choose_cards(const Backend *backend)
{
    const Config *const settings = config();
    ChosenCards chosen = {0};
    int count;

    backend->count_cards(&count);
    if (count > 0 && can_serve(backend, &settings->devices, count))
        take_named(&chosen, &settings->devices, settings->rank.on_node);
    else
        take_one(&chosen, backend, count, settings->rank.on_node);
    if (chosen.usable > 0) {
        backend->describe_card(chosen.devices.cards[0], &chosen.facts);
        chosen.are_linked = backend->are_linked(&chosen.devices);
    }
    return chosen;
}
