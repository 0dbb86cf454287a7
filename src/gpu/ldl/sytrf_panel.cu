// One panel of the Bunch-Kaufman factorization, with the pivot search on the device, in one launch.
//
// ^H stands for ^T if the matrix is complex symmetric.
//
// The matrix is only read. To evaluate a column is to compute it as A(:, p) - L W(p, :)^H and to find its
// largest element. A block owns consecutive rows and keeps their part of L in shared memory. Rows are never
// moved: each carries the position that the interchanges have given it. The blocks exchange their largest
// elements, and each takes the same decision from them.
//
// A step begins with its first column evaluated. The choice of the pivot needs a second one, the partner's,
// and has three outcomes. Along with the partner's column, the step evaluates the next first column as each
// outcome would leave it, so a pivot takes one exchange. That needs the elements where these columns cross
// the partner's row, which every block computes for itself.
//
// Evaluated columns go to global memory, where a value is polled for until it is written. A step's barriers
// publish, in turn: L and the rows of W, the products and the outcomes' effects, the warps' candidates, the
// other blocks' candidates, and the decision.
#include "candidates.cuh"
#include "kernels.h"
#include "strips.cuh"
#include "sytrf_step.cuh"

namespace
{

constexpr int THREADS = block_size(512), WARPS = THREADS / WARP;

static_assert(OUTCOMES == int(SYTRF_EVALUATIONS) && OUTCOMES == TILE_VECTORS);

// A thread receives one message. Each block's messages have a cache line to themselves.
constexpr int MOST_BLOCKS = THREADS / OUTCOMES, LINE_BYTES = 128;
template <class T>
constexpr int MESSAGE_STEP = LINE_BYTES / sizeof(Message<T>);

template <class T>
constexpr int PER_SECTOR = 32 / sizeof(T);

// The warps that share the search in a column.
constexpr int MOST_PARTS = larger(WARPS / OUTCOMES, 1);

// The first of the two warps that prepare the outcomes. They come after those with rows.
constexpr int PREPARING_WARP = WARPS / 2 - MINIATURE;

template <class T>
struct Arguments {
    View<T> a, l, factors, evaluated;
    void *ipiv;
    bool wide_ipiv, reversed, hermitian;
    int64_t *info;
    int32_t *start, *positions, *sources;
    int top, stop, rows; // rows of each block
    Message<T> *messages;
    int *expired;
};

template <class T>
struct Shared {
    using Piece = typename Strips<T>::Piece;

    // First what has a fixed size, so that its addresses are constants.
    struct Fixed {
        Head<T> heads[2][OUTCOMES]; // for even and odd steps
        Effect<T> effects[OUTCOMES];
        Candidates<T, OUTCOMES, MOST_PARTS, MOST_BLOCKS> candidates;
        T crossings[WARPS][SOURCES]; // each warp's terms of L W^H in the partner's row
        T diagonals[OUTCOMES];
        int outcome;
    } *fixed;
    Piece *w_rows; // W^H, with the sources' pieces in turn
    Strips<T> l;
    T *first, *columns;      // the block's rows of the first column, and of the step's
    int *positions, *row_at; // from the panel's first position on

    ANYWHERE Shared(Layout &layout, int rows, int width)
        : fixed(layout.take<Fixed>(1)), w_rows(layout.take<Piece>(SOURCES * Strips<T>::count_for(width))),
          l(layout, rows, width), first(layout.take<T>(rows)), columns(layout.take<T>(OUTCOMES * rows)),
          positions(layout.take<int>(rows)), row_at(layout.take<int>(width + 3))
    {
    }

    DEVICE T &w_row(int source, int j) const
    {
        return w_rows[unsigned(j) / Strips<T>::WIDTH * SOURCES + unsigned(source)]
            .at[unsigned(j) % Strips<T>::WIDTH];
    }
};

template <class T>
class Panel
{
public:
    DEVICE explicit Panel(const Arguments<T> &arguments)
        : p(arguments), width(int(p.l.cols)), shared(carve_shared<Shared<T>>(p.rows, width)),
          fixed(*shared.fixed), top(p.top + block_index() * p.rows),
          owned(smaller(p.rows, int(p.a.rows) - top)), start(*p.start), head(fixed.heads[0]),
          waiter(p.expired)
    {
        shared.l.each_element([&](int r, int j) { shared.l(r, j) = 0; });
        for (int j = thread_index(); j < Strips<T>::count_for(width) * Strips<T>::WIDTH; j += THREADS)
            for (int source = 0; source < SOURCES; source++)
                shared.w_row(source, j) = 0;
        for (int r = thread_index(); r < owned; r += THREADS) {
            shared.positions[r] = top + r;
            shared.first[r] = 0;
        }
        for (int j = thread_index(); j < width + 3; j += THREADS)
            shared.row_at[j] = smaller(start + j, int(p.a.rows) - 1);
        fixed.candidates.clear();
        if (thread_index() == 0) {
            fixed.heads[0][0] = {{start, start, start, start}, start, start, 0, start, 0, 0};
            fixed.outcome = PARTNER;
        }
        sync_block();
    }

    DEVICE void factor()
    {
        for (int outcome = PARTNER;; step++) {
            const bool goes_on = head->position < p.stop;
            Early early = {};
            if (goes_on) {
                fetch_rows(fixed.effects[outcome]);
                early = start_loads();
            }
            if (step > 0)
                eliminate(outcome);
            sync_block();
            if (!goes_on)
                return;
            if (prepares)
                prepare(early);
            multiply(early);
            sync_block();
            search();
            sync_block();
            exchange();
            sync_block();
            decide();
            sync_block();
            outcome = fixed.outcome;
            head = &next_heads()[outcome];
        }
    }

    DEVICE void store() const
    {
        shared.l.each_element([&](int r, int j) {
            if (r < owned && j < width)
                p.l(shared.positions[r], j) = shared.positions[r] >= head->position ? shared.l(r, j) : 0;
        });
        for (int r = thread_index(); r < owned; r += THREADS)
            p.positions[top + r] = shared.positions[r];
        if (block_index() == 0 && thread_index() == 0)
            p.start[1] = head->position;
    }

private:
    // Loads that are under way while the rows of W arrive. A preparer's are in the partner's row.
    struct Early {
        Pair<T> in_tile, crossing;
        T in_first; // at the next row
    };

    const Arguments<T> &p;
    const int width;
    const Shared<T> shared;
    typename Shared<T>::Fixed &fixed;
    const int top, owned, start;
    const Head<T> *head;
    int step = 0;
    Waiter waiter;

    const int own_outcome = thread_index() % OUTCOMES;

    // A pivot of order 2 takes longest, so it has a warp to itself.
    const bool prepares =
        thread_index() == (PREPARING_WARP + (own_outcome == ORDER_TWO)) * WARP + own_outcome;

    // Each of the panel's pivots is kept by one thread, from the last thread down.
    const int kept_number = THREADS - 1 - thread_index();
    Pivot<T> kept = {};
    int kept_column = 0;

    DEVICE int pivot_count() const
    {
        return step - 1;
    }

    DEVICE Head<T> *next_heads() const
    {
        return fixed.heads[unsigned(step + 1) % 2];
    }

    // Indices and leading dimensions are below 2^32, which saves half of the instructions.
    DEVICE static T *at(const View<T> &a, int i, int j)
    {
        return a.data + (uint64_t(uint32_t(j)) * uint32_t(a.ld) + uint32_t(i));
    }

    DEVICE T *evaluated(int row, int outcome) const
    {
        return at(p.evaluated, row, step * OUTCOMES + outcome);
    }

    DEVICE T stored(int i, int j) const
    {
        return *at(p.a, larger(i, j), smaller(i, j));
    }

    // The updated element (i, j), from what is stored for it.
    DEVICE T updated(int i, int j, T element, T update) const
    {
        const T value = mirrored(element, p.hermitian && i < j) - update;
        return p.hermitian && i == j ? real(value) : value;
    }

    // Of equal elements, LAPACK takes the one with the lowest index in the caller's matrix.
    DEVICE int rank_of(int position) const
    {
        return p.reversed ? position + 1 : NO_ROW - position;
    }

    DEVICE int position_of(int rank) const
    {
        return p.reversed ? rank - 1 : NO_ROW - rank;
    }

    DEVICE Pair<T> load_tile(int tile) const
    {
        const int r = tile * TILE_ROWS + lane_index() / OUTCOMES, column = head->columns[own_outcome];
        return {stored(top + smaller(r, owned - 1), column),
                stored(top + smaller(r + TILE_ROWS / 2, owned - 1), column)};
    }

    DEVICE Early start_loads() const
    {
        Early early = {};
        if (warp_index() * TILE_ROWS < owned)
            early.in_tile = load_tile(warp_index());
        if (prepares && step > 0) {
            const int partner = head->columns[PARTNER], next = head->columns[own_outcome];
            early.crossing = {stored(partner, partner), stored(partner, next)};
            early.in_first = peek(at(p.evaluated, next, head->number));
        }
        return early;
    }

    // The sources' elements of W in the kept pivot's columns.
    DEVICE void fetch_kept(Pair<T> (&w)[SOURCES])
    {
        const int rows[SOURCES] = {head->source(0), head->source(1), head->source(2)};
        waiter.until([&] {
            bool written = true;
#pragma unroll
            for (int i = 0; i < SOURCES; i++)
                w[i] = {peek(at(p.evaluated, rows[i], kept.numbers[0])),
                        kept.order == 2 ? peek(at(p.evaluated, rows[i], kept.numbers[1])) : 0};
#pragma unroll
            for (const Pair<T> &pair : w)
                written &= is_written(pair.first) && is_written(pair.second);
            return written;
        });
#pragma unroll
        for (int i = 0; i < SOURCES; i++) {
            shared.w_row(i, kept_column) = mirrored(w[i].first, p.hermitian);
            if (kept.order == 2)
                shared.w_row(i, kept_column + 1) = mirrored(w[i].second, p.hermitian);
        }
    }

    // The sources' rows of W, and their products with the partner's row of L.
    DEVICE void fetch_rows(const Effect<T> &latest)
    {
        if ((kept_number & -WARP) >= pivot_count())
            return;
        if (kept_number == pivot_count() - 1) {
            kept = latest.pivot;
            kept_column = latest.move.first - start;
        }
        const bool alone = head->is_alone();
        Pair<T> w[SOURCES] = {};
        if (kept_number < pivot_count())
            fetch_kept(w);
        if (alone)
            return;

        const Pair<T> l = kept.divide(w[0]);
        T products[SOURCES];
        rejoin_lanes();
#pragma unroll
        for (int i = 0; i < SOURCES; i++)
            products[i] = lanes_sum<WARP>(l.first * mirrored(w[i].first, p.hermitian) +
                                          l.second * mirrored(w[i].second, p.hermitian));
#pragma unroll
        for (int i = 0; i < SOURCES; i++)
            if (lane_index() == 0)
                fixed.crossings[kept_number / WARP][i] = products[i];
    }

    // Finds the pivot of an outcome, and its multipliers in the row of the next first column.
    DEVICE void prepare(const Early &early)
    {
        const int outcome = own_outcome, source = head->source_for(outcome);
        const int partner = head->columns[PARTNER], next = head->columns[outcome];
        const int partners_number = step * OUTCOMES + PARTNER;
        const int terms = head->is_alone() ? 0 : pivot_count();
        Pair<T> sums = {0, 0};
#pragma unroll 1
        for (int warp = 0; warp * WARP < terms; warp++) {
            sums.first += fixed.crossings[warp][0];
            sums.second += fixed.crossings[warp][source];
        }
        const T last = updated(partner, partner, early.crossing.first, sums.first);
        const T in_partner =
            mirrored(updated(partner, next, early.crossing.second, sums.second), p.hermitian);
        const T in_first = is_written(early.in_first) ? early.in_first
                                                      : waiter.value_at(at(p.evaluated, next, head->number));

        const Move move = head->move(outcome);
        Pivot<T> pivot = {move.order, {head->number, partners_number}, head->diagonal, head->largest, last,
                          {}};
        if (outcome == INTERCHANGE) {
            pivot.numbers[0] = partners_number;
            pivot.first = last;
        }
        if (outcome == ORDER_TWO)
            pivot.two_by_two = {pivot.first, pivot.below, pivot.last, p.hermitian};

        const Pair<T> l = pivot.divide(in_pivot(outcome, in_first, in_partner));
        Pair<T> shares = {-mirrored(l.first, p.hermitian), -mirrored(l.second, p.hermitian)};
        if (outcome == INTERCHANGE)
            shares = {0, shares.first};
        fixed.effects[outcome] = {move, shares, pivot};
    }

    // The columns as the earlier pivots leave them.
    DEVICE void multiply(const Early &early) const
    {
        const int column = head->columns[own_outcome];
        const auto w_row = [&](int outcome) { return shared.w_rows + head->source_for(outcome); };

        // The two columns of a pivot have to agree where they cross.
        const int known_row = own_outcome == PARTNER && !head->is_alone() ? head->row : NO_ROW;
        const T known = mirrored(head->largest, p.hermitian);
        const auto keep = [&](int r, T element, T update) {
            const T value = top + r == known_row ? known : updated(top + r, column, element, update);
            if (r < owned)
                shared.columns[own_outcome * p.rows + r] = value;
        };
#pragma unroll 1
        for (int tile = warp_index(); tile * TILE_ROWS < owned; tile += WARPS) {
            const int r = tile * TILE_ROWS + lane_index() / OUTCOMES;
            const Pair<T> elements = tile < WARPS ? early.in_tile : load_tile(tile);
            const Pair<T> sums =
                shared.l.tile_product(tile * TILE_ROWS, head->position - start, w_row, SOURCES);
            keep(r, elements.first, sums.first);
            keep(r + TILE_ROWS / 2, elements.second, sums.second);
        }
    }

    // Applies each outcome's pivot to its column, and finds the largest elements.
    DEVICE void search() const
    {
        const int part = warp_index() / OUTCOMES;
        if (part * WARP >= owned)
            return;
#pragma unroll
        for (int turn = 0; turn < OUTCOMES; turn += WARPS) {
            const int outcome = turn + warp_index() % OUTCOMES, column = head->columns[outcome];
            const Move move = fixed.effects[outcome].move;
            const Pair<T> shares = fixed.effects[outcome].shares;
            Candidate<T> best = Candidate<T>::none();
#pragma unroll 1
            for (int r = part * WARP + lane_index(); r < owned; r += MOST_PARTS * WARP) {
                const int position = move.position_of(top + r, shared.positions[r]);
                T value = shared.columns[outcome * p.rows + r];
                if (outcome != PARTNER) {
                    add_product(value, shared.first[r], shares.first);
                    add_product(value, shared.columns[r], shares.second);
                    value = p.hermitian && top + r == column ? real(value) : value;
                    shared.columns[outcome * p.rows + r] = value;
                }
                publish(evaluated(top + r, outcome), value);
                if (position >= move.first + move.order && top + r != column)
                    best = best.or_better({value, rank_of(position), top + r});
            }
            if (best.is_best_in_warp())
                fixed.candidates.of_parts[part][outcome] = best;
        }
    }

    // The next first columns are nearly always the next ones in memory.
    DEVICE void prefetch_columns() const
    {
        const int r = kept_number / 2 * PER_SECTOR<T>, j = head->position + 5 + kept_number % 2;
        if (r < owned && top + r >= j)
            prefetch(at(p.a, top + r, j));
    }

    // Two sets of messages take turns: a block can only start the exchange after next when all have finished
    // this one.
    DEVICE void exchange()
    {
        const int block = thread_index() / OUTCOMES;
        const auto message_of = [&](int sender) {
            return p.messages + unsigned((sender * 2 + (step & 1)) * MESSAGE_STEP<T> + own_outcome);
        };

        if (block == MOST_BLOCKS - 1)
            fixed.candidates.best_of_parts(own_outcome).message(step).send(message_of(block_index()));
        prefetch_columns();
        if (block >= block_count())
            return;
        const T *const on_diagonal = evaluated(head->columns[own_outcome], own_outcome);
        Candidate<T> candidate = Candidate<T>::none();
        T diagonal = 0;
        waiter.until([&] {
            const Message<T> message = Message<T>::peek(message_of(block));
            if (block == 0)
                diagonal = peek(on_diagonal);
            return candidate.take(message, step) && is_written(diagonal);
        });
        fixed.candidates.of_blocks[own_outcome][block] = candidate;
        if (block == 0)
            fixed.diagonals[own_outcome] = diagonal;
    }

    DEVICE int choose(Real<T> in_row) const
    {
        const Real<T> last = size_of(fixed.effects[INTERCHANGE].pivot.first);
        if (head->is_alone() || is_large_enough(size_of(head->diagonal), size_of(head->largest), in_row))
            return STAY;
        return is_large_enough(last, in_row) ? INTERCHANGE : ORDER_TWO;
    }

    // While one warp chooses the outcome, the others make the next step's head for each.
    DEVICE void decide() const
    {
#pragma unroll
        for (int turn = 0; turn < OUTCOMES; turn += WARPS) {
            const int outcome = turn + warp_index();
            if (outcome >= OUTCOMES)
                return;
            const Move move = fixed.effects[outcome].move;
            const int position = move.first + move.order, row = head->columns[outcome];
            const auto row_at = [&](int place) {
                const int unmoved = shared.row_at[place - start];
                return place == move.target ? move.leaving : unmoved;
            };
            const int second = row_at(position + 1), third = row_at(position + 2);
            const T diagonal = fixed.diagonals[outcome];
            const Candidate<T> best = fixed.candidates.best_of_blocks(outcome);

            if (!best.is_best_in_warp())
                continue;
            if (outcome == PARTNER && step > 0) {
                fixed.outcome = choose(size_of(best.value));
                continue;
            }
            const bool alone =
                position + 1 >= int(p.a.rows) || is_large_enough(size_of(diagonal), size_of(best.value));
            const int partner = alone ? row : best.row;
            next_heads()[outcome] = {.columns = {partner, second, second == partner ? row : second,
                                                 third == partner ? second : third},
                                     .position = position,
                                     .row = row,
                                     .number = step * OUTCOMES + outcome,
                                     .target = position_of(best.rank),
                                     .diagonal = diagonal,
                                     .largest = best.value};
        }
    }

    // The number, from 1, of a position in the caller's matrix.
    DEVICE int64_t callers_index(int position) const
    {
        return p.reversed ? p.a.rows - position : position + 1;
    }

    DEVICE void record(const Pivot<T> &pivot, const Move &move) const
    {
        const int64_t entry = move.order == 1 ? callers_index(move.target) : -callers_index(move.target);

        if (move.leaving != NO_ROW && uint32_t(move.target - start) < uint32_t(width + 3))
            shared.row_at[move.target - start] = move.leaving;
        if (block_index() > 0)
            return;
#pragma unroll 1
        for (int i = 0; i < move.order; i++) {
            p.sources[move.first - start + i] = pivot.numbers[i];
            if (p.wide_ipiv)
                static_cast<int64_t *>(p.ipiv)[move.first + i] = entry;
            else
                static_cast<int32_t *>(p.ipiv)[move.first + i] = int32_t(entry);
        }
        if (move.leaving == NO_ROW && !(size_of(pivot.first) > 0) && *p.info == 0)
            *p.info = callers_index(move.first);
    }

    // Stores the columns of the pivot that the last step chose.
    DEVICE void eliminate(int outcome) const
    {
        const Pivot<T> &pivot = fixed.effects[outcome].pivot;
        const Move &move = fixed.effects[outcome].move;

        if (thread_index() == PREPARING_WARP * WARP && outcome != PARTNER)
            record(pivot, move);
#pragma unroll 1
        for (int r = thread_index(); r < owned; r += THREADS) {
            const int position = move.position_of(top + r, shared.positions[r]);
            const Pair<T> w = in_pivot(outcome, shared.first[r], shared.columns[r]);

            shared.positions[r] = position;
            shared.first[r] = shared.columns[outcome * p.rows + r];
            if (position < move.first || outcome == PARTNER)
                continue;
            const Pair<T> l = position >= move.first + move.order
                                  ? pivot.divide(w)
                                  : Pair<T>{position == move.first ? pivot.first : pivot.below, pivot.last};
            const int j = move.first - start;
            *at(p.factors, position, j) = shared.l(r, j) = l.first;
            if (move.order == 2)
                *at(p.factors, position, j + 1) = shared.l(r, j + 1) = l.second;
        }
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS, 1) sytrf_panel_kernel(const __grid_constant__ Arguments<T> p)
{
    Panel<T> panel(p);
    panel.factor();
    panel.store();
}

// No two blocks write to one sector of a column.
template <class T>
int rows_per_block(int64_t n)
{
    const int64_t needed = divide_up(n, smaller<int64_t>(TUNED(multiprocessors), MOST_BLOCKS));
    return int(larger(TUNED(sytrf_rows), divide_up(needed, PER_SECTOR<T>) * PER_SECTOR<T>));
}

} // namespace

int64_t sytrf_panel_width(const Call *call, Type type, int64_t n)
{
    int width =
        smaller(int(n >= TUNED(sytrf_wide_from) ? TUNED(sytrf_wide_block) : TUNED(sytrf_block)), THREADS);
    with_scalar(type, [&]<class T>(T) {
        while (width > 0 &&
               bytes_for<Shared<T>>(rows_per_block<T>(n), width) > size_t(card(call)->shared_bytes))
            width -= width > 16 ? 16 : 1;
    });
    return n < NO_ROW ? width : 0;
}

int64_t sytrf_panel_messages()
{
    return 2 * TUNED(multiprocessors) * MESSAGE_STEP<Complex<double>>;
}

void sytrf_panel(Call *call, const SytrfPanel *panel)
{
    const int64_t height = panel->a.rows - panel->top;

    with_scalar(panel->a.type, [&]<class T>(T) {
        const int rows = rows_per_block<T>(height);
        launch(call, sytrf_panel_kernel<T>,
               cooperating_blocks(divide_up(height, rows), THREADS,
                                  bytes_for<Shared<T>>(rows, int(panel->l.cols))),
               {view<T>(panel->a), view<T>(panel->l), view<T>(panel->factors), view<T>(panel->evaluated),
                panel->ipiv.data, panel->ipiv.type == INT64, panel->reversed, panel->hermitian,
                elements<int64_t>(panel->info), elements<int32_t>(panel->start),
                elements<int32_t>(panel->positions), elements<int32_t>(panel->sources), int(panel->top),
                int(panel->stop), rows, elements<Message<T>>(panel->messages), expiry_flag(call)});
    });
}
