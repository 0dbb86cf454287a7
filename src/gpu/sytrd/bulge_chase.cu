// From a Hermitian band to a real tridiagonal matrix, or from a lower band to a bidiagonal one, by bulge
// chasing in a systolic array.
//
// Step k of every sweep works on window k: the diagonal block D of its reflector's rows, and the block B to
// the left of it. The window stays in one block's registers, and slides down the diagonal by one row in each
// sweep. A step gets the last reflector from window k - 1, and its new last row from window k + 1, whose
// first row that was. If there are more windows than blocks, a block parks all its windows but one, in shared
// memory as far as they fit.
//
// The threads form a square, and hold both blocks cyclically. The row that leaves makes room for the one that
// comes, so nothing moves but that the registers turn round each time the head has passed all threads.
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
    int in_shared; // windows
    int *expired;
};

ANYWHERE int window_count(int64_t n, int64_t band)
{
    return int((n - 1 + band - 1) / band);
}

// A mailbox has a reflector, a row of B and an element of D. A window has two, for even and odd sweeps.
ANYWHERE constexpr int mailbox_size(int band)
{
    return 2 * band + 2;
}

template <class T, int BAND, bool HERMITIAN>
class Chaser
{
public:
    static constexpr int SIDE = BAND == WIDE_BAND ? 16 : 8, THREADS = SIDE * SIDE, WINDOW = 2 * BAND * BAND;

    // The first two are in the order of the matrix, and the others in that of the registers.
    struct Shared {
        T *received, *column, *parts, *sums, *row, *parked;

        ANYWHERE Shared(Layout &layout, int in_shared)
            : received(layout.take<T>(mailbox_size(BAND))), column(layout.take<T>(BAND)),
              parts(layout.take<T>(SIDE * PART)), sums(layout.take<T>(2 * BAND)),
              row(layout.take<T>(HERMITIAN ? 0 : BAND)), parked(layout.take<T>(in_shared * WINDOW))
        {
        }
    };

    DEVICE explicit Chaser(const Arguments<T> &arguments)
        : p(arguments), n(int(p.a.rows)), shared(carve_shared<Shared>(p.in_shared)), waiter(p.expired)
    {
    }

    // A step happens at the time 2 head + k, which is just after the two that it waits for.
    DEVICE void run()
    {
        const int first = block_index(), end = 2 * (n - BAND * first) + first;

        if (first == 0 && thread_index() == 0)
            p.d[0] = real(band_element(0, 0));
        for (int time = 2 + first; time < end; time++)
            for (int window = first; window <= time - 2; window += block_count()) {
                head = (time - window) / 2;
                if (head + BAND * window >= n)
                    break;
                if ((time - window) % 2 == 0)
                    step(window);
            }
    }

private:
    using R = Real<T>;
    using Vector = T[BAND / SIDE];
    static constexpr int OWN = BAND / SIDE, PART = 2 * BAND + SIDE;

    const Arguments<T> &p;
    const int n;
    const Shared shared;
    Waiter waiter;
    const int down = thread_index() / SIDE, across = thread_index() % SIDE;
    int head = 0, k = -1;
    Vector b[OWN], d[OWN];

    // Of a thread's row or column in the window, at a given head.
    DEVICE static int offset(int thread, int i, int at)
    {
        return (thread + SIDE * i - (at & (SIDE - 1))) & (BAND - 1);
    }

    DEVICE Message<T> *mailbox(int window, int sweep) const
    {
        return p.messages + (2 * window + (sweep & 1)) * mailbox_size(BAND);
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
            const int top = 1 + BAND * k, row = top + offset(down, i, 1), column = top + offset(across, j, 1);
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

    DEVICE void take_up(int window)
    {
        if (k >= 0)
            move_window<true>();
        k = window;
        if (head == 1)
            load();
        else
            move_window<false>();
    }

    // A thread gets the element of the mailbox that has its number.
    DEVICE int sent_at() const
    {
        return thread_index() < BAND ? head : head - 1;
    }

    DEVICE bool is_sent() const
    {
        return thread_index() < BAND
                   ? k > 0
                   : thread_index() <= 2 * BAND && head > 1 && head - 1 + BAND * (k + 1) < n;
    }

    // The first window has no reflector to apply. It is given the last unit vector, which picks the column to
    // clear.
    DEVICE Message<T> peek_at_mail() const
    {
        return is_sent() ? Message<T>::peek(mailbox(k, sent_at()) + thread_index())
                         : Message<T>(R(thread_index() == BAND - 1), uint64_t(sent_at()));
    }

    // The elements from first to last, of which a thread has had a look at its own.
    DEVICE void receive(Message<T> message, int first, int last)
    {
        if (thread_index() >= first && thread_index() <= last) {
            if (message.tag() != uint64_t(sent_at()))
                waiter.until([&] { return (message = peek_at_mail()).tag() == uint64_t(sent_at()); });
            shared.received[thread_index()] = message.value();
        }
        sync_block();
    }

    // The first column of D becomes the last of B. The last row of both is still to come.
    DEVICE void slide()
    {
        const int old = head - 1;

#pragma unroll
        for (int i = 0; i < OWN && across == old % SIDE; i++) {
            b[i][0] = d[i][0];
            d[i][0] = 0;
        }
#pragma unroll
        for (int j = 0; j < OWN && down == old % SIDE; j++)
            b[0][j] = 0;
        if (head % SIDE == 0) {
            turn(b);
            turn(d);
        }
    }

    // Of a thread's rows or columns, whether number i is the window's new one.
    DEVICE bool is_new(int thread, int i) const
    {
        return (i == 0 || i == OWN - 1) && head > 1 && offset(thread, i, head) == BAND - 1;
    }

    DEVICE void take_beta()
    {
        each_element([&](int i, int j) {
            if (i == j && down == across && is_new(down, i))
                b[i][j] = shared.received[BAND];
        });
    }

    DEVICE void take_row()
    {
        const T *const row = shared.received + BAND + 1;

        each_element([&](int i, int j) {
            if (HERMITIAN && is_new(across, j))
                d[i][j] = conjugate(row[offset(down, i, head)]);
            if (is_new(down, i))
                d[i][j] = row[offset(across, j, head)];
        });
    }

    DEVICE static void turn(Vector (&x)[OWN])
    {
        Vector old[OWN];
        each_element([&](int i, int j) { old[i][j] = x[i][j]; });
        each_element([&](int i, int j) { x[i][j] = old[(i + 1) % OWN][(j + 1) % OWN]; });
    }

    // B := B H, with the reflector that was received.
    DEVICE void reflect_from_the_right()
    {
        const T tau = k > 0 ? shared.received[0] : 1;
        Vector u, y = {};

#pragma unroll
        for (int j = 0; j < OWN; j++)
            u[j] = j == 0 && across == head % SIDE && k > 0 ? 1 : shared.received[offset(across, j, head)];
        each_element([&](int i, int j) { add_product(y[i], b[i][j], u[j]); });
#pragma unroll
        for (int i = 0; i < OWN; i++)
            y[i] = tau * lanes_sum<SIDE>(y[i]);
#pragma unroll
        for (int i = 0; i < OWN && across == head % SIDE; i++)
            shared.column[offset(down, i, head)] = k > 0 ? b[i][0] - y[i] : y[i];
        sync_block();
        each_element([&](int i, int j) { add_product(b[i][j], -y[i], conjugate(u[j])); });
    }

    DEVICE static R squared_norm(const Vector &x, R factor)
    {
        R sum = 0;
#pragma unroll
        for (int j = 0; j < OWN; j++)
            sum += real_dot(x[j] * factor, x[j] * factor);
        return lanes_sum<SIDE>(sum);
    }

    // Each row of threads has the whole tail, and works the reflector out for itself. A tiny column is first
    // multiplied by boost, after which no square of it underflows.
    template <class Element>
    DEVICE Reflector<T> make_reflector(T alpha, Element element, R &boost) const
    {
        Vector tail;
        bool has_tail = false;

#pragma unroll
        for (int j = 0; j < OWN; j++) {
            tail[j] = j == 0 && across == head % SIDE ? 0 : element(j);
            has_tail |= !(tail[j] == T(0));
        }
        const R squares = squared_norm(tail, 1), total = squares + real_dot(alpha, alpha);
        if (squares >= Format<R>::SAFE_LEAST)
            return quick_reflector(alpha, total);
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
            if (!HERMITIAN && down == head % SIDE)
                shared.row[across + SIDE * j] = d[0][j];
        }
        sync_block();
        if (thread_index() < 2 * BAND)
            shared.sums[thread_index()] = fold<SIDE>(shared.parts + thread_index(), PART);
        sync_block();
    }

    // B := H^H B is B - v z. Its first row goes ahead, as a neighbour is waiting for it.
    DEVICE void send_first_row(const Reflector<T> &h, Vector &z) const
    {
#pragma unroll
        for (int j = 0; j < OWN; j++) {
            z[j] = conjugate(h.tau) * shared.sums[across + SIDE * j];
            if (down == head % SIDE && k > 0 && (j > 0 || across != down))
                Message<T>(b[0][j] - z[j], uint64_t(head))
                    .send(mailbox(k - 1, head) + BAND + offset(across, j, head));
        }
    }

    DEVICE void send_corner(R corner, R beside) const
    {
        if (down != head % SIDE || across != down)
            return;
        if (k > 0) {
            Message<T>(corner, uint64_t(head)).send(mailbox(k - 1, head) + 2 * BAND);
        } else {
            p.d[head] = corner;
            p.e[head - 1] = beside;
        }
    }

    // Element i of a reflector, with tau for its first.
    DEVICE void keep(const View<T> &a, int i, T element, bool is_passed_on) const
    {
        const int top = head + BAND * k;

        if (is_passed_on && top + BAND < n)
            Message<T>(element, uint64_t(head)).send(mailbox(k + 1, head) + i);
        if (top + i < n)
            reflector_element(a, head, top + i) = element;
    }

    // B := H^H B and D := H^H D G
    DEVICE void reflect_general(const Reflector<T> &h, const Vector &v_down)
    {
        const auto weight = [&](int j) { return conjugate(h.tau) * shared.sums[BAND + j]; };
        const auto in_first_row = [&](int j) { return conjugate(shared.row[j] - weight(j)); };
        Vector z, u, y = {};
        R boost = 1;

        send_first_row(h, z);
#pragma unroll
        for (int j = 0; j < OWN; j++)
            u[j] = in_first_row(across + SIDE * j);
        const Reflector<T> g = make_reflector(in_first_row(head % SIDE), [&](int j) { return u[j]; }, boost);
#pragma unroll
        for (int j = 0; j < OWN; j++) {
            const bool is_first = j == 0 && across == head % SIDE;

            u[j] = is_first ? 1 : u[j] * boost * g.scale;
            if (down == j * (SIDE / OWN))
                keep(p.other_a, offset(across, j, head), is_first ? g.tau : u[j], true);
        }
        send_corner(g.beta, h.beta);

        each_element([&](int i, int j) {
            add_product(b[i][j], -v_down[i], z[j]);
            add_product(d[i][j], -v_down[i], weight(across + SIDE * j));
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
        Vector z, w;
        R form = 0;

        send_first_row(h, z);
#pragma unroll
        for (int j = 0; j < OWN; j++) {
            w[j] = conjugate(shared.sums[BAND + across + SIDE * j]);
            form += real_dot(v_across[j], w[j]);
        }
        const R shift = real_dot(h.tau, h.tau) * lanes_sum<SIDE>(form) / 2;
#pragma unroll
        for (int j = 0; j < OWN; j++)
            w[j] = h.tau * w[j] - v_across[j] * shift;

        send_corner(real(d[0][0]) - 2 * real(w[0]), h.beta);
#pragma unroll
        for (int i = 0; i < OWN; i++) {
            const T w_down = h.tau * conjugate(shared.sums[BAND + down + SIDE * i]) - v_down[i] * shift;
#pragma unroll
            for (int j = 0; j < OWN; j++) {
                add_product(b[i][j], -v_down[i], z[j]);
                add_product(d[i][j], -v_down[i], conjugate(w[j]));
                add_product(d[i][j], -w_down, conjugate(v_across[j]));
            }
        }
    }

    DEVICE void step(int window)
    {
        if (window != k)
            take_up(window);
        Message<T> mail = peek_at_mail();
        if (head > 1)
            slide();
        receive(mail, 0, BAND);
        take_beta();
        reflect_from_the_right();

        if (thread_index() > BAND && mail.tag() != uint64_t(sent_at()))
            mail = peek_at_mail();
        R boost = 1;
        const Reflector<T> h = make_reflector(
            shared.column[0], [&](int j) { return shared.column[offset(across, j, head)]; }, boost);
        const auto v = [&](int i, T first) { return i == 0 ? first : shared.column[i] * boost * h.scale; };
        Vector v_down, v_across;

        if (const int i = thread_index(); i < BAND)
            keep(p.a, i, v(i, h.tau), HERMITIAN);
        if (thread_index() == THREADS - 1 && k > 0)
            Message<T>(h.beta, uint64_t(head)).send(mailbox(k - 1, head) + BAND);
#pragma unroll
        for (int i = 0; i < OWN; i++) {
            v_down[i] = v(offset(down, i, head), 1);
            v_across[i] = v(offset(across, i, head), 1);
        }
        receive(mail, BAND + 1, 2 * BAND);
        take_row();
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

template <bool HERMITIAN>
void chase(Call *call, Band band, Band other, Matrix d, Matrix e, Matrix messages, Matrix work)
{
    const int windows = window_count(band.a.rows, band.r.rows), blocks = block_count_for(windows);

    with_band(band.a.type, band.r.rows, [&]<class T, int BAND>() {
        using C = Chaser<T, BAND, HERMITIAN>;
        const size_t room = size_t(card(call)->shared_bytes) - bytes_for<typename C::Shared>(0);
        const int64_t fit = smaller(int64_t(room / sizeof(T) / C::WINDOW), TUNED(chase_shared_windows));
        const int in_shared = blocks < windows ? int(smaller(fit, divide_up(windows, blocks))) : 0;

        launch(call, chase_kernel<T, BAND, HERMITIAN>,
               cooperating_blocks(blocks, C::THREADS, bytes_for<typename C::Shared>(in_shared)),
               {view<T>(band.a), view<T>(band.r), view<T>(other.a), view<T>(other.r), elements<Real<T>>(d),
                elements<Real<T>>(e), elements<Message<T>>(messages), elements<T>(work), in_shared,
                expiry_flag(call)});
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
    const int64_t band = band_width();
    const int windows = window_count(n, band);
    return block_count_for(windows) < windows ? 2 * band * band * windows : 0;
}

void chase_bulges(Call *call, Band band, Matrix d, Matrix e, Matrix messages, Matrix work)
{
    chase<true>(call, band, band, d, e, messages, work);
}

// The kernel sees the adjoint, which is a lower band.
void chase_bulges_to_bidiagonal(Call *call, Band left, Band right, Matrix d, Matrix e, Matrix messages,
                                Matrix work)
{
    chase<false>(call, right, left, d, e, messages, work);
}
