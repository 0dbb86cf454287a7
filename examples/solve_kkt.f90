! Solves a small symmetric indefinite system for each of 100 trajectories, in two calls.
!
!     gfortran $prefix/include/hoist.f90 solve_kkt.f90 -lhoist -Wl,--no-as-needed -llapack
program solve_kkt
   use hoist
   implicit none

   integer, parameter :: n = 3, count = 100
   real(c_double), target :: matrices(n, n, count), sides(n, count)
   integer(c_int), target :: pivots(n, count), info(count)
   type(hoist_batch) :: batch
   type(hoist_array) :: a, b, ipiv
   integer :: i

   ! Minimize (i x^2 + y^2) / 2 subject to x + y = 1, which gives x = 1 / (i + 1).
   do i = 1, count
      matrices(:, :, i) = reshape([i, 0, 1, 0, 1, 1, 1, 1, 0], [n, n])
      sides(:, i) = [0, 0, 1]
   end do

   batch = hoist_batch(hoist_double, count, info=c_loc(info))
   a = hoist_array(c_loc(matrices), stride=n*n, ld=n)
   b = hoist_array(c_loc(sides), stride=n, ld=n)
   ipiv = hoist_array(c_loc(pivots), stride=n)
   call check(hoist_sytrf_batch(batch, 'L', n, a, ipiv))
   call check(hoist_sytrs_batch(batch, 'L', n, 1, a, ipiv, b))

   if (.not. all(abs(sides(1, :)*[(i + 1, i=1, count)] - 1) < 1e-12_c_double)) error stop 'a solution is wrong'
   print '(i0, a)', count, ' systems solved'

contains

   subroutine check(status)
      integer(c_int), intent(in) :: status

      if (status /= hoist_ok) then
         print '(a)', 'hoist: '//hoist_status_text(status)
         error stop
      end if
      if (any(info /= 0)) error stop 'a matrix is singular'
   end subroutine

end program
