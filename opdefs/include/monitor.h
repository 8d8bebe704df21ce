; monitor.h -- all of the Hawk monitor, as older programs name it

        USE     "stdio.h"
        USE     "stdlib.h"
