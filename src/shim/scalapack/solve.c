#include "solve.h"

#include "rehearsal.h"
#include "results.h"
#include "routines/numbers.h"
#include "shim/abi/offload.h"
#include "shim/grid/gather.h"
#include "shim/link/link.h"
#include "shim/machine/machine.h"
#include "shim/machine/memory.h"
#include "wide_blocks.h"

/* The root tells the others by a vote, in which they have only zeros. */

typedef struct {
    int64_t gathers, reason, cpu_time, gpu_time, widens, node;
    SegmentKey key;
} Plan;

typedef struct {
    int64_t is_solved, reason, info, found, devices, is_verified, is_streamed;
} Answer;

static int64_t own_node(void)
{
    return (int64_t)(node_identity() & LARGEST_VOTE);
}

/* PBLAS's operands pass through a card in tiles, so they may exceed it. A quarter of the node's free memory
 * is left to the program. */
static Reason find_room(const GridCall *call, const Election *election, const Route *route, Gathering *g)
{
    const ChosenCards *cards;
    const Outcome link = make_link(&cards);

    if (link != SOLVED)
        return link == NO_GPU ? REASON_NO_GPU : link == NO_MEMORY ? REASON_MEMORY : REASON_DEVICE_ERROR;
    if (!is_pblas(call->routine) &&
        exceeds_devices(&(Task){.problem = *g->problem}, (int)min(route->devices, cards->devices.count),
                        (uint64_t)cards->facts.memory_bytes, config()->memory_limit))
        return REASON_MEMORY;
    if (times(g->bytes, grids_on_a_node(election->grid)) <= available_memory() / 4 * 3)
        g->segment = create_segment(g->bytes);
    return g->segment ? route->reason : REASON_MEMORY;
}

static Plan make_plan(const GridCall *call, const Election *election, Route *route, Gathering *g)
{
    *route =
        choose_grid_route(serial_description(call)->cost(g->problem), call->next.library, election->grid);
    const Reason reason = route->gpu ? find_room(call, election, route, g) : route->reason;

    return (Plan){g->segment != NULL,
                  reason,
                  min(route->cpu_time, LARGEST_VOTE),
                  min(route->gpu_time, LARGEST_VOTE),
                  election->all_have_cards && gains_from_wide_blocks(call),
                  g->segment ? own_node() : 0,
                  g->segment ? g->segment->key : (SegmentKey){0}};
}

/* p?gels has no INFO for a singular matrix, but divides by its zero. */
static Answer solve(const GridCall *call, const Gathering *g, Route *route)
{
    begin_solving(g);
    make_pivots_relative(call);
    borrow_cpus(&g->segment->cpus);
    const Result result = offload_copy(call->routine->name, g->problem, route);
    const bool is_singular = route->gpu && result.info > 0 && call->routine->number == ROUTINE_gels;

    borrow_cpus(NULL);
    make_pivots_absolute(call);
    end_solving(g);
    return (Answer){route->gpu && !is_singular,
                    is_singular ? REASON_NOT_FINITE : route->reason,
                    route->gpu ? result.info : 0,
                    route->gpu ? result.found : 0,
                    route->devices,
                    route->verified,
                    route->streamed};
}

static Route solve_gathered(GridCall *call, const Gathering *g, Route route)
{
    Answer answer = {0};

    if (own_rank(g->grid) == g->root)
        answer = solve(call, g, &route);
    else
        await_solution(g);
    vote(g->grid, &answer, sizeof answer);
    if (answer.is_solved) {
        set_results(call, answer.info, answer.found);
        scatter(g);
    }
    return (Route){answer.is_solved, (Reason)answer.reason, .verified = answer.is_verified,
                   .devices = (int)answer.devices, .streamed = answer.is_streamed};
}

GridOutcome solve_on_root(GridCall *call, const Election *election)
{
    Gathering g = {&call->grid, election->root, &call->request.problem, .distributions = call->distributions};
    Route route = {0};
    Plan plan = {0};

    lay_out(&g, call->overwrites);
    if (own_rank(g.grid) == g.root)
        plan = make_plan(call, election, &route, &g);
    vote(g.grid, &plan, sizeof plan);

    GridOutcome outcome = {{.reason = (Reason)plan.reason}, .widens = plan.widens};
    if (plan.gathers) {
        const Rehearsal rehearsal = rehearse(call);

        if (gather(&g, plan.key, plan.node == own_node(), rehearsal == ACCEPTED))
            outcome.route = solve_gathered(call, &g, route);
        else
            outcome.route.reason = REASON_INVALID;
        outcome.is_answered = outcome.route.gpu || rehearsal == REFUSED;
        end_gathering(&g);
    }
    outcome.route.cpu_time = plan.cpu_time;
    outcome.route.gpu_time = plan.gpu_time;
    return outcome;
}
