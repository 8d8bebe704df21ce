/ 50 times 10,000 rounds, with loads and stores in each. AC ends as 500,000, cut to 16 bits.
        ORG 100
Outer,  Load Rounds
        Store Left
Inner,  Load Total
        Add One
        Store Total
        Load Left
        Subt One
        Store Left
        Skipcond 400
        Jump Inner
        Load Times
        Subt One
        Store Times
        Skipcond 400
        Jump Outer
        Load Total
        Halt
Rounds, DEC 10000
Times,  DEC 50
Left,   DEC 0
Total,  DEC 0
One,    DEC 1
