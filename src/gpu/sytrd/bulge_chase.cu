// From a Hermitian band to a real tridiagonal matrix, or from a lower band to a bidiagonal one, by bulge
// chasing in a systolic array.
//
// Step k of every sweep works on window k: the diagonal block D of its reflector's rows, and the block B to
// the left of it. The window stays in one block's registers, and slides down the diagonal by one row in each
// sweep. A step gets the last reflector from window k - 1, and its new last row from window k + 1, whose
// first row that was. If there are more windows than blocks, a block parks all its windows but one, in shared
// memory as far as they fit. If there are not, the chase can pause after any sweep, with all windows parked.
//
// The threads form a square, and hold both blocks cyclically. The row that leaves makes room for the one that
// comes, so nothing moves but that the registers turn round each time the head has passed all threads.
// Neighbours turn together, so all vectors and messages are in the order of the registers.
//
// Two neighbours wait for each other in every sweep, and that sets the pace. Of the new row, the reflector
// needs only the element in B, which is the neighbour's beta. So that goes ahead, and the rest is awaited
// later.
//
// A step's five barriers publish the reflector and beta that it received, the column to clear, the new row of
// D, the threads' parts of v^H B and v^H D, and the sums of those. The elements must be far from overflow.
//
// A Hermitian D takes the step's reflector from both sides. Any other takes a second one from the right,
// which clears its first row.
#include "band.cuh"
#include "gpu/kernels/waiting.cuh"
#include "kernels.h"

namespace
{

template <class T>
struct Arguments {
    View<T> a, r;
    View<T> other_a, other_r; // for the second reflectors, and with the adjoints of the diagonal blocks
    Real<T> *d, *e;
    Message<T> *messages;
    T *parked;
    int in_shared;  // windows
    int first, end; // of the sweeps' heads
    int *expired;
};

int window_count(int64_t n, int64_t band, int64_t head = 1)
{
    return int(divide_up(n - head, band));
}

// A mailbox has a reflector, beta and a row of D. A window has two, for even and odd sweeps.
ANYWHERE constexpr int mailbox_size(int band)
{
    return 2 * band + 2;
}

template <class T, int BAND, bool HERMITIAN>
class Chaser
{
public:
    static constexpr int SIDE = BAND == WIDE_BAND ? 16 : 8, THREADS = SIDE * SIDE, WINDOW = 2 * BAND * BAND;

    struct Shared {
        T *received, *first_column, *products, *column, *parts, *sums, *first_row, *parked;

        ANYWHERE Shared(Layout &layout, int in_shared)
            : received(layout.take<T>(mailbox_size(BAND))), first_column(layout.take<T>(BAND)),
              products(layout.take<T>(BAND)), column(layout.take<T>(BAND)),
              parts(layout.take<T>(SIDE * PART)), sums(layout.take<T>(2 * BAND)),
              first_row(layout.take<T>(HERMITIAN ? 0 : BAND)), parked(layout.take<T>(in_shared * WINDOW))
        {
        }
    };

    DEVICE explicit Chaser(const Arguments<T> &arguments)
        : p(arguments), n(int(p.a.rows)), shared(carve_shared<Shared>(p.in_shared)), waiter(p.expired)
    {
    }

    DEVICE void run()
    {
        const int end = smaller(p.end, n - BAND * k);

        if (head == 1 && block_index() == 0 && thread_index() == 0)
            p.d[0] = real(band_element(0, 0));
        take_window();
        do
            step();
        while (has_one_window ? ++head < end : change_windows());
        if (p.end + BAND * k < n)
            move_window<true>();
    }

private:
    using R = Real<T>;
    using Vector = T[BAND / SIDE];
    static constexpr int OWN = BAND / SIDE, PART = 2 * BAND + SIDE;
    static constexpr int BETA = BAND, ROW = BAND + 1; // in a mailbox

    // Each quarter of the threads has a whole vector, and a task of its own.
    enum Quarter { SENDS_REFLECTOR, SENDS_BETA, STORES_REFLECTOR = 3 };
    static_assert(THREADS == 4 * BAND);

    const Arguments<T> &p;
    const int n;
    const Shared shared;
    Waiter waiter;
    const int down = thread_index() / SIDE, across = thread_index() % SIDE;
    const int quarter = thread_index() / BAND, own = thread_index() % BAND;
    const bool has_one_window = p.first + BAND * (block_index() + block_count()) >= n;
    int head = p.first, k = block_index();
    Vector b[OWN], d[OWN];

    // A thread's row or column number i has the place thread + SIDE i. These are those of the window's ends.

    DEVICE int first() const
    {
        return head & (SIDE - 1);
    }

    DEVICE int last() const
    {
        return (first() - 1) & (BAND - 1);
    }

    // From the window's top.
    DEVICE int offset(int place) const
    {
        return (place - first()) & (BAND - 1);
    }

    DEVICE Message<T> *mailbox(int window, int sweep) const
    {
        return p.messages + unsigned((2 * window + (sweep & 1)) * mailbox_size(BAND));
    }

    DEVICE static void read(Vector &x, const T *vector, int thread)
    {
#pragma unroll
        for (int i = 0; i < OWN; i++)
            x[i] = vector[thread + SIDE * i];
    }

    template <class Visit>
    DEVICE static void each_element(Visit visit)
    {
#pragma unroll
        for (int i = 0; i < OWN * OWN; i++)
            visit(i / OWN, i % OWN);
    }

    DEVICE void load()
    {
        each_element([&](int i, int j) {
            const int top = 1 + BAND * k, row = top + offset(down + SIDE * i),
                      column = top + offset(across + SIDE * j);
            b[i][j] = band_element(row, column - BAND);
            d[i][j] = !HERMITIAN && row < column
                          ? 0
                          : mirrored(band_element(larger(row, column), smaller(row, column)), row < column);
        });
    }

    DEVICE T band_element(int i, int j) const
    {
        if (j < 0 || i >= n || i - j > BAND)
            return 0;
        if (i / BAND > j / BAND)
            return p.r(i % BAND, j);
        return !HERMITIAN ? conjugate(p.other_r(j % BAND, i)) : i == j ? real(p.a(i, i)) : p.a(i, j);
    }

    template <bool OUT>
    DEVICE void move_window()
    {
        const int slot = k / block_count();
        const auto move = [&](T *place) {
            each_element([&](int i, int j) {
                T &one = place[2 * (OWN * i + j) * THREADS], &other = (&one)[THREADS];
                (OUT ? one : b[i][j]) = OUT ? b[i][j] : one;
                (OUT ? other : d[i][j]) = OUT ? d[i][j] : other;
            });
        };

        if (slot < p.in_shared)
            move(shared.parked + slot * WINDOW + thread_index());
        else
            move(p.parked + int64_t(k) * WINDOW + thread_index());
    }

    DEVICE void take_window()
    {
        if (head == 1)
            load();
        else
            move_window<false>();
    }

    // A step happens at the time 2 head + k, which is just after the two that it waits for. The count of
    // blocks is odd, so every other window of a block's is due at once. False if none is left.
    DEVICE bool change_windows()
    {
        const int end = 2 * (n - BAND * block_index()) + block_index();
        int time = 2 * head + k, window = k + 2 * block_count();

        while (window > time - 2 || (time - window) / 2 + BAND * window >= n) {
            if (++time >= end)
                return false;
            window = block_index() + ((time - block_index()) & 1) * block_count();
        }
        head = (time - window) / 2;
        if (window == k)
            return true;
        move_window<true>();
        k = window;
        take_window();
        return true;
    }

    // The element of the mailbox that has a thread's number.
    struct Mail {
        const Message<T> *place;
        uint64_t tag;
        Message<T> message;
    };

    // The first window has no reflector to apply. It is given a tau and a vector that pick the column to
    // clear.
    DEVICE Mail look_for_mail() const
    {
        const int i = thread_index(), sent_at = i < BETA ? head : head - 1;
        const bool is_sent = i < BETA ? k > 0 : i < ROW + BAND && sent_at > 0 && sent_at + BAND * (k + 1) < n;
        Mail mail = {mailbox(k, sent_at) + i,
                     uint64_t(sent_at),
                     {R((i == last()) - (i == first())), uint64_t(sent_at)}};

        if (is_sent)
            mail.message = Message<T>::peek(mail.place);
        return mail;
    }

    DEVICE void receive(Mail &mail, bool is_wanted, int place)
    {
        if (is_wanted) {
            if (mail.message.tag() != mail.tag)
                waiter.until([&] { return (mail.message = Message<T>::peek(mail.place)).tag() == mail.tag; });
            shared.received[place] = mail.message.value();
        }
        sync_block();
    }

    // The first column of D becomes the last of B. The last row of both is still to come.
    DEVICE void slide()
    {
        const bool has_row = down == last() % SIDE, has_column = across == last() % SIDE;

#pragma unroll
        for (int i = 0; i < OWN; i++) {
            b[i][0] = has_column ? d[i][0] : b[i][0];
            d[i][0] = has_column && !HERMITIAN ? 0 : d[i][0];
        }
#pragma unroll
        for (int j = 0; j < OWN; j++)
            b[0][j] = has_row ? 0 : b[0][j];
        // As selections, which the compiler would prefer, this costs every step as much.
        if (first() == 0) [[unlikely]] {
            head = opaque(head);
            turn(b);
            turn(d);
        }
    }

    DEVICE bool is_new(int thread, int i) const
    {
        return (i == 0 || i == OWN - 1) && head > 1 && thread + SIDE * i == last();
    }

    DEVICE void take_beta()
    {
#pragma unroll
        for (int i = 0; i < OWN; i++)
            if (down == across && is_new(down, i))
                b[i][i] = shared.received[BETA];
    }

    // It was sent before the registers turned.
    DEVICE void take_row(Mail &mail)
    {
        const int sent_from = thread_index() - ROW;
        const T *const row = shared.received + ROW;

        receive(mail, unsigned(sent_from) < BAND,
                ROW + ((sent_from - (first() == 0 ? SIDE : 0)) & (BAND - 1)));
        each_element([&](int i, int j) {
            if (HERMITIAN && is_new(across, j))
                d[i][j] = conjugate(row[down + SIDE * i]);
            if (is_new(down, i))
                d[i][j] = row[across + SIDE * j];
        });
    }

    DEVICE static void turn(Vector (&x)[OWN])
    {
        Vector old[OWN];
        each_element([&](int i, int j) { old[i][j] = x[i][j]; });
        each_element([&](int i, int j) { x[i][j] = old[(i + 1) % OWN][(j + 1) % OWN]; });
    }

    // Finds y in B H = B - y u^H, for the reflector that is received, and from that the column to clear.
    DEVICE void find_column(Mail &mail, Vector &u)
    {
        const int place = down + across % OWN * SIDE;
        Vector y = {};

#pragma unroll
        for (int i = 0; i < OWN; i++)
            if (across == first())
                shared.first_column[down + SIDE * i] = k > 0 ? b[i][0] : 0;
        receive(mail, thread_index() <= BETA, thread_index());
        const T tau = shared.received[first()], given = shared.first_column[place];
        read(u, shared.received, across);
        u[0] = across == first() ? R(k > 0) : u[0];
        take_beta();
        each_element([&](int i, int j) { add_product(y[i], b[i][j], u[j]); });

        const T product = tau * transposed_sum<SIDE>(y);
        if (across < OWN) {
            shared.column[place] = given - product;
            shared.products[place] = product;
        }
        sync_block();
    }

    DEVICE static R squared_norm(const Vector &x, R factor)
    {
        R sum = 0;
#pragma unroll
        for (int j = 0; j < OWN; j++)
            sum += real_dot(x[j] * factor, x[j] * factor);
        return lanes_sum<SIDE>(sum);
    }

    // Each row of threads has the whole of x, and works the reflector out for itself. A tiny x is first
    // multiplied by boost, after which no square of it underflows.
    DEVICE Reflector<T> make_reflector(T alpha, const Vector &x, R &boost) const
    {
        Vector tail;

#pragma unroll
        for (int j = 0; j < OWN; j++)
            tail[j] = j == 0 && across == first() ? 0 : x[j];
        const R squares = squared_norm(tail, 1), total = squares + real_dot(alpha, alpha);
        if (squares >= Format<R>::SAFE_LEAST) [[likely]]
            return quick_reflector(alpha, total);

        bool has_tail = false;
#pragma unroll
        for (int j = 0; j < OWN; j++)
            has_tail |= !(tail[j] == T(0));
        if (!warp_vote(has_tail) && imaginary(alpha) == 0)
            return {real(alpha), 0, 0};

        const int exponent = total >= Format<R>::SAFE_LEAST ? 0 : sizeof(R) == 4 ? 100 : 600;
        boost = power_of_two<T>(exponent);
        Reflector<T> h = quick_reflector(alpha * boost,
                                         squared_norm(tail, boost) + real_dot(alpha * boost, alpha * boost));
        h.beta *= power_of_two<T>(-exponent);
        return h;
    }

    // sums := v^H B and v^H D
    DEVICE void project(const Vector &v)
    {
        Vector of_b = {}, of_d = {};

        each_element([&](int i, int j) {
            add_product(of_b[j], conjugate(v[i]), b[i][j]);
            add_product(of_d[j], conjugate(v[i]), d[i][j]);
        });
#pragma unroll
        for (int j = 0; j < OWN; j++) {
            shared.parts[down * PART + across + SIDE * j] = of_b[j];
            shared.parts[down * PART + across + SIDE * j + BAND] = of_d[j];
            if (!HERMITIAN && down == first())
                shared.first_row[across + SIDE * j] = d[0][j];
        }
        sync_block();
        if (thread_index() < 2 * BAND)
            shared.sums[thread_index()] = fold<SIDE>(shared.parts + thread_index(), PART);
        sync_block();
    }

    // From a thread's part of x to that of its reflector's vector.
    DEVICE void normalize(Vector &x, int thread, const Reflector<T> &h, R boost) const
    {
#pragma unroll
        for (int i = 0; i < OWN; i++)
            x[i] = i == 0 && thread == first() ? 1 : x[i] * boost * h.scale;
    }

    // Given the thread's own element of x. A reflector travels and is stored with tau in the place of its 1.
    DEVICE void keep(const View<T> &a, T x, const Reflector<T> &h, R boost, bool is_passed_on) const
    {
        const int top = head + BAND * k;
        const T element = own == first() ? h.tau : x * boost * h.scale;

        if (is_passed_on && quarter == SENDS_REFLECTOR && top + BAND < n)
            Message<T>(element, uint64_t(head)).send(mailbox(k + 1, head) + own);
        if (quarter == STORES_REFLECTOR && top + offset(own) < n)
            reflector_element(a, head, top + offset(own)) = element;
    }

    // B := H^H B. Its first row, with the corner of D in beta's place, is the neighbour's new row of D.
    DEVICE void reflect_b(const Reflector<T> &h, const Vector &v_down, R corner)
    {
        Vector z;

        read(z, shared.sums, across);
#pragma unroll
        for (int j = 0; j < OWN; j++)
            z[j] = conjugate(h.tau) * z[j];
        if (down == first() && k > 0) {
            Message<T> *const row = mailbox(k - 1, head) + ROW + across;
#pragma unroll
            for (int j = 0; j < OWN; j++)
                Message<T>(j == 0 && across == down ? corner : b[0][j] - z[j], uint64_t(head))
                    .send(row + SIDE * j);
        } else if (down == first() && across == down) {
            p.d[head] = corner;
            p.e[head - 1] = h.beta;
        }
        each_element([&](int i, int j) { add_product(b[i][j], -v_down[i], z[j]); });
    }

    // B := H^H B and D := H^H D G
    DEVICE void reflect_general(const Reflector<T> &h, const Vector &v_down)
    {
        const auto weight = [&](int place) { return conjugate(h.tau) * shared.sums[BAND + place]; };
        const auto in_first_row = [&](int place) {
            return conjugate(shared.first_row[place] - weight(place));
        };
        Vector weights, u, y = {};
        R boost = 1;

#pragma unroll
        for (int j = 0; j < OWN; j++) {
            weights[j] = weight(across + SIDE * j);
            u[j] = in_first_row(across + SIDE * j);
        }
        // The row may be mere rounding. Computed again, with other products fused, it would be another.
        T own_x = u[0];
#pragma unroll
        for (int j = 1; j < OWN; j++)
            own_x = j == own / SIDE ? u[j] : own_x;
        const Reflector<T> g = make_reflector(in_first_row(first()), u, boost);
        keep(p.other_a, own_x, g, boost, true);
        reflect_b(h, v_down, g.beta);
        normalize(u, across, g, boost);
        each_element([&](int i, int j) {
            add_product(d[i][j], -v_down[i], weights[j]);
            add_product(y[i], d[i][j], u[j]);
        });
#pragma unroll
        for (int i = 0; i < OWN; i++)
            y[i] = g.tau * lanes_sum<SIDE>(y[i]);
        each_element([&](int i, int j) { add_product(d[i][j], -y[i], conjugate(u[j])); });
    }

    // B := H^H B and D := H^H D H = D - v w^H - w v^H
    DEVICE void reflect_hermitian(const Reflector<T> &h, const Vector &v_down, const Vector &v_across)
    {
        Vector w_down, w_across;
        R form = 0;

        read(w_across, shared.sums + BAND, across);
        read(w_down, shared.sums + BAND, down);
#pragma unroll
        for (int j = 0; j < OWN; j++)
            form += real_dot(v_across[j], conjugate(w_across[j]));
        const R shift = real_dot(h.tau, h.tau) / 2 * lanes_sum<SIDE>(form);
#pragma unroll
        for (int i = 0; i < OWN; i++) {
            w_across[i] = h.tau * conjugate(w_across[i]) - v_across[i] * shift;
            w_down[i] = h.tau * conjugate(w_down[i]) - v_down[i] * shift;
        }
        reflect_b(h, v_down, real(d[0][0]) - 2 * real(w_across[0]));
        each_element([&](int i, int j) {
            add_product(d[i][j], -v_down[i], conjugate(w_across[j]));
            add_product(d[i][j], -w_down[i], conjugate(v_across[j]));
        });
    }

    DEVICE void step()
    {
        Mail mail = look_for_mail();
        Vector u, y, v_down, v_across;
        R boost = 1;

        if (head > 1)
            slide();
        find_column(mail, u);
        read(v_across, shared.column, across);
        const T own_x = shared.column[own];
        const Reflector<T> h = make_reflector(shared.column[first()], v_across, boost);
        if (thread_index() == SENDS_BETA * BAND && k > 0)
            Message<T>(h.beta, uint64_t(head)).send(mailbox(k - 1, head) + BETA);
        keep(p.a, own_x, h, boost, HERMITIAN);

        read(y, shared.products, down);
        read(v_down, shared.column, down);
        each_element([&](int i, int j) { add_product(b[i][j], -y[i], conjugate(u[j])); });
        normalize(v_down, down, h, boost);
        normalize(v_across, across, h, boost);
        take_row(mail);
        project(v_down);
        if constexpr (HERMITIAN)
            reflect_hermitian(h, v_down, v_across);
        else
            reflect_general(h, v_down);
    }
};

template <class T, int BAND, bool HERMITIAN>
__global__ void __launch_bounds__(Chaser<T, BAND, HERMITIAN>::THREADS, 1)
    chase_kernel(const __grid_constant__ Arguments<T> p)
{
    Chaser<T, BAND, HERMITIAN>(p).run();
}

// With an odd number of blocks, a block's windows are due in turn.
int block_count_for(int windows)
{
    const int most = int(TUNED(multiprocessors));
    return windows <= most ? windows : most - 1 + most % 2;
}

// A block takes all the shared memory. Another kernel beside it would slow down the whole chain.
template <bool HERMITIAN>
void launch_chase(Call *call, const Chase &c, Range heads)
{
    const Band band = c.band;
    const int windows = window_count(band.a.rows, band.r.rows, heads.first),
              blocks = block_count_for(windows);

    with_band(band.a.type, band.r.rows, [&]<class T, int BAND>() {
        using C = Chaser<T, BAND, HERMITIAN>;
        const size_t room = size_t(card(call)->shared_bytes) - bytes_for<typename C::Shared>(0);
        const int64_t fit = smaller(int64_t(room / sizeof(T) / C::WINDOW), TUNED(chase_shared_windows));
        const int in_shared = blocks < windows ? int(smaller(fit, divide_up(windows, blocks))) : 0;

        launch(call, chase_kernel<T, BAND, HERMITIAN>,
               cooperating_blocks(blocks, C::THREADS, size_t(card(call)->shared_bytes)),
               {view<T>(band.a), view<T>(band.r), view<T>(c.other.a), view<T>(c.other.r),
                elements<Real<T>>(c.d), elements<Real<T>>(c.e), elements<Message<T>>(c.messages),
                elements<T>(c.work), in_shared, int(heads.first), int(heads.end), expiry_flag(call)});
    });
}

} // namespace

int64_t band_width()
{
    return TUNED(band) < WIDE_BAND ? NARROW_BAND : WIDE_BAND;
}

int64_t chase_messages(int64_t n)
{
    return 2 * int64_t(window_count(n, band_width())) * mailbox_size(int(band_width()));
}

int64_t chase_work(int64_t n)
{
    return 2 * band_width() * band_width() * window_count(n, band_width());
}

bool chase_can_pause(int64_t n)
{
    return window_count(n, band_width()) <= TUNED(multiprocessors);
}

// For a bidiagonal matrix, the kernel sees the adjoint, which is a lower band.
void chase_bulges(Call *call, const Chase *chase, Range heads)
{
    (is_empty(chase->other.a) ? launch_chase<true> : launch_chase<false>)(call, *chase, heads);
}
