% Usage: octave-cli nonsymmetric.m N. With default settings, the first round earns the start.
randn("state", 1);
n = floor(str2double(argv(){1}) / 2);
a = randn(n);
x = randn(n, 1);
for round = 1:2
    [v, d, w] = eig(a);
    assert(norm(a * (v * x) - v * (d * x)) < 1e-11 * norm(v * (d * x)));
    assert(norm(a' * (w * x) - w * (d' * x)) < 1e-11 * norm(w * (d' * x)));
end
