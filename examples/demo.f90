! An ordinary LAPACK program, which knows nothing of hoist. For a matrix of the given order (6000 by default) it
! prints each routine's shape, its time in seconds and a relative residual, and fails if one is too large.
program demo
   use, intrinsic :: iso_fortran_env, only: dp => real64, int64
   implicit none

   external :: dgemv, dtrmv, dgeqrf, dormqr, dgels, dsytrd, dormtr, dsytrf, dsytrs
   integer :: n = 6000, info
   integer(int64) :: started, ticks_per_second
   real(dp) :: seconds, wanted(1)
   real(dp), allocatable :: a(:, :), factors(:, :), x(:), y(:), tau(:), work(:)
   character(len=20) :: argument

   if (command_argument_count() > 0) then
      call get_command_argument(1, argument)
      read (argument, *, iostat=info) n
      if (info /= 0 .or. n < 8 .or. n > 40000) error stop 'the order must be a number from 8 to 40000'
   end if

   call qr()
   call least_squares()
   call tridiagonal()
   call indefinite()

contains

   subroutine make_input(rows, columns, symmetric)
      integer, intent(in) :: rows, columns
      logical, intent(in) :: symmetric

      if (allocated(a)) deallocate (a, x, tau)
      allocate (a(rows, columns), x(rows), tau(columns))
      call random_number(a)
      call random_number(x)
      a = a - 0.5_dp
      x = x - 0.5_dp
      if (symmetric) a = a + transpose(a)
      factors = a
      y = x
   end subroutine

   ! Allocates the workspace that a query asked for, and starts the clock.
   subroutine start()
      if (allocated(work)) deallocate (work)
      allocate (work(int(wanted(1))))
      call system_clock(started, ticks_per_second)
   end subroutine

   subroutine finish()
      integer(int64) :: now

      call system_clock(now)
      seconds = real(now - started, dp)/real(ticks_per_second, dp)
      if (info /= 0) error stop 'LAPACK returned an error'
   end subroutine

   function times_a(transposed, vector) result(z)
      character, intent(in) :: transposed
      real(dp), intent(in) :: vector(:)
      real(dp) :: z(size(a, merge(2, 1, transposed == 'T')))

      call dgemv(transposed, size(a, 1), size(a, 2), 1.0_dp, a, size(a, 1), vector, 1, 0.0_dp, z, 1)
   end function

   subroutine report(routine, residual)
      character(len=*), intent(in) :: routine
      real(dp), intent(in) :: residual

      print '(a6, 2i8, f12.4, es11.1)', routine, shape(a), seconds, residual
      if (.not. residual <= 15*size(a, 2)*epsilon(residual)) error stop 'the residual is too large'
   end subroutine

   ! Q R x = A x
   subroutine qr()
      call make_input(n, n, .false.)
      call dgeqrf(n, n, factors, n, tau, wanted, -1, info)
      call start()
      call dgeqrf(n, n, factors, n, tau, work, size(work), info)
      call finish()
      call dtrmv('U', 'N', 'N', n, factors, n, y, 1)
      call dormqr('L', 'N', n, 1, n, factors, n, tau, y, n, work, size(work), info)
      call report('dgeqrf', norm2(y - times_a('N', x))/norm2(y))
   end subroutine

   ! A^T (b - A x) = 0
   subroutine least_squares()
      integer :: rows, columns

      rows = 8*n
      columns = n/8
      call make_input(rows, columns, .false.)
      call dgels('N', rows, columns, 1, factors, rows, y, rows, wanted, -1, info)
      call start()
      call dgels('N', rows, columns, 1, factors, rows, y, rows, work, size(work), info)
      call finish()
      call report('dgels', norm2(times_a('T', x - times_a('N', y(:columns))))/(norm2(a)*norm2(x)))
   end subroutine

   ! Q T Q^T x = A x
   subroutine tridiagonal()
      real(dp), allocatable :: d(:), e(:)

      allocate (d(n), e(n - 1))
      call make_input(n, n, .true.)
      call dsytrd('L', n, factors, n, d, e, tau, wanted, -1, info)
      call start()
      call dsytrd('L', n, factors, n, d, e, tau, work, size(work), info)
      call finish()
      call dormtr('L', 'L', 'T', n, 1, factors, n, tau, y, n, work, size(work), info)
      y = d*y + [e*y(2:), 0.0_dp] + [0.0_dp, e*y(:n - 1)]
      call dormtr('L', 'L', 'N', n, 1, factors, n, tau, y, n, work, size(work), info)
      call report('dsytrd', norm2(y - times_a('N', x))/norm2(y))
   end subroutine

   ! A (A^-1 x) = x
   subroutine indefinite()
      integer, allocatable :: ipiv(:)

      allocate (ipiv(n))
      call make_input(n, n, .true.)
      call dsytrf('L', n, factors, n, ipiv, wanted, -1, info)
      call start()
      call dsytrf('L', n, factors, n, ipiv, work, size(work), info)
      call finish()
      call dsytrs('L', n, 1, factors, n, ipiv, y, n, info)
      call report('dsytrf', norm2(times_a('N', y) - x)/(norm2(a)*norm2(y)))
   end subroutine

end program
