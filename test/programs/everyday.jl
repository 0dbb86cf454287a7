# Usage: julia everyday.jl N. With default settings, the first round earns the start.
using LinearAlgebra

n = parse(Int, ARGS[1])
a, x = randn(n, n), randn(n)
check(found, expected) = @assert norm(found - expected) <= 1e-9 * norm(expected)

for round in 1:2
    definite = Symmetric(a * a' + n * I)
    check(definite * x, a * (a' * x) + n * x)
    check(a * (a \ x), x)
    check(definite * (cholesky(definite) \ x), x)
    w, v = eigen(definite)
    check(definite * (v * x), v * (w .* x))
    u, s, v = svd(a)
    check(u * (s .* (v' * x)), a * x)
    z = complex.(a, a')[1:n÷2, 1:n÷2]
    w, v = eigen(z)
    check(z * (v * x[1:n÷2]), v * (w .* x[1:n÷2]))
end

# Julia's own errors still come, and a library can be chosen again.
@assert !isposdef(Symmetric(-a * a'))
BLAS.lbt_forward(BLAS.get_config().loaded_libs[1].libname; clear = true)
fetch.([Threads.@spawn check(a * (lu(a) \ x), x) for _ in 1:4])
