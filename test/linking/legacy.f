C     A FIXED-FORM PROGRAM THAT KNOWS NOTHING OF HOIST. IT REACHES
C     DSYEV AND DGEMM ITSELF, AND DGEQRF THROUGH LAPACK'S DGGLSE.
      PROGRAM LEGACY
      INTEGER N, LWORK, I, INFO
      PARAMETER (N = 20, LWORK = 4000)
      DOUBLE PRECISION A(3*N,N), B(3*N), W(N), WORK(LWORK), PI, ERR
      DOUBLE PRECISION NONE(1,N)
      DATA A /1200*0D0/, B /60*0D0/
      PI = 4*ATAN(1D0)
      ERR = 0
C     THE SECOND DIFFERENCE HAS THE EIGENVALUES 2 - 2 COS(I PI/(N+1)).
      DO 10 I = 1, N
         A(I,I) = 2
         IF (I .LT. N) A(I+1,I) = -1
   10 CONTINUE
      CALL DSYEV('Vectors', 'Lower', N, A, 3*N, W, WORK, LWORK, INFO)
      IF (INFO .NE. 0) STOP 1
      DO 30 I = 1, N
         ERR = ERR + ABS(W(I) - 2 + 2*COS(I*PI/(N+1)))
         W(I) = I
   30 CONTINUE
      CALL DGEMM('No transpose', 'No transpose', N, 1, N, 1D0, A, 3*N,
     $           W, N, 0D0, B, 3*N)
      CALL DGGLSE(3*N, N, 0, A, 3*N, NONE, 1, B, NONE, W, WORK,
     $            LWORK, INFO)
      DO 40 I = 1, N
         ERR = ERR + ABS(W(I) - I)/N
   40 CONTINUE
      IF (INFO .NE. 0 .OR. .NOT. ERR .LT. 1D-12) STOP 2
      END
