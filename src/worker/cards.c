#include "cards.h"

#include <stdio.h>

/* Devices that reduce a matrix together must compute the same bits, and so must the ranks of a job. */
static bool are_alike(const CardFacts *a, const CardFacts *b)
{
    return strcmp(a->name, b->name) == 0 && a->multiprocessors == b->multiprocessors;
}

static void survey(const Backend *backend, Greeting *g)
{
    const char *const error = backend->count_cards(&g->card_count);

    snprintf(g->trouble, sizeof g->trouble, "%s", error ? error : "");
    g->card_count = (int)min(g->card_count, MOST_CARDS);
    for (int i = 0; i < g->card_count; i++) {
        const char *const refusal = backend->describe_card(i, &g->survey[i].facts);
        snprintf(g->survey[i].refusal, sizeof g->survey[i].refusal, "%s", refusal ? refusal : "");
    }
}

static bool can_serve(const Devices *named, Greeting *g)
{
    for (int i = 0; i < named->count; i++) {
        const int number = named->cards[i];
        const char *refusal =
            number >= 0 && number < g->card_count ? g->survey[number].refusal : "there is no such card";

        if (!*refusal && !are_alike(&g->survey[number].facts, &g->survey[named->cards[0]].facts))
            refusal = "it is of another model than the first";
        if (*refusal) {
            snprintf(
                g->complaint, sizeof g->complaint,
                "HOIST_DEVICES names card %d, but %.64s; it takes like cards from 0 to %d; using one card",
                number, refusal, g->card_count - 1);
            return false;
        }
    }
    return named->count > 0;
}

static void take_named(const Devices *named, Greeting *g)
{
    g->cards.devices = *named;
    for (int i = 0; i < named->count; i++) {
        g->cards.usable += !has_card(named, i, named->cards[i]);
        g->cards.apart += g->cards.usable == i + 1;
    }
    g->turns = 1;
}

static void take_one(uint64_t turn, Greeting *g)
{
    int usable[MOST_CARDS], count = 0;

    for (int i = 0; i < g->card_count; i++)
        if (!*g->survey[i].refusal &&
            (count == 0 || are_alike(&g->survey[i].facts, &g->survey[usable[0]].facts)))
            usable[count++] = i;
    if (count > 0)
        g->cards = (ChosenCards){{1, {usable[turn % (uint64_t)count]}}, count, .apart = 1};
    g->turns = count;
}

void choose_cards(const Backend *backend, const Charter *charter, Greeting *greeting)
{
    ChosenCards *const chosen = &greeting->cards;

    survey(backend, greeting);
    if (greeting->card_count > 0 && can_serve(&charter->named, greeting))
        take_named(&charter->named, greeting);
    else
        take_one((uint64_t)charter->turn, greeting);
    if (chosen->usable > 0) {
        chosen->facts = greeting->survey[chosen->devices.cards[0]].facts;
        chosen->are_linked = backend->are_linked(&chosen->devices);
    }
}
