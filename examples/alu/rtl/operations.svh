localparam logic [1:0] ADD = 2'd0;
localparam logic [1:0] SUBTRACT = 2'd1;
localparam logic [1:0] MASK = 2'd2;
localparam logic [1:0] TOGGLE = 2'd3;
