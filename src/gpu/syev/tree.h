/* The tree of divide and conquer, for its driver and its kernels. A node is a run of rows, in two halves. The
 * tree goes down to single rows, and a row that has got there early goes on as a first half without a second.
 */
#ifndef HOIST_TREE_H
#define HOIST_TREE_H

#ifdef __CUDACC__
#define TREE_FUNCTION static inline __host__ __device__
#else
#define TREE_FUNCTION static inline
#endif

typedef struct {
    int first, middle, end;
} Node;

/* The one that holds a row. Large halves begin on multiples of four, so that their products are aligned. */
TREE_FUNCTION Node node_of(int n, int depth, int row)
{
    Node node = {0, 0, n};

    for (;; depth--) {
        const int half = (node.end - node.first + 1) / 2;
        node.middle = node.first + (half > 16 ? (half + 3) / 4 * 4 : half);
        if (depth == 0)
            return node;
        node.first = row < node.middle ? node.first : node.middle;
        node.end = row < node.middle ? node.middle : node.end;
    }
}

/* No node is larger than the first at its depth. */
TREE_FUNCTION int largest_node(int n, int depth)
{
    return node_of(n, depth, 0).end;
}

#endif
