module alu #(
    parameter int WIDTH = 8
) (
    input  logic [      1:0] operation,
    input  logic [WIDTH-1:0] a,
    input  logic [WIDTH-1:0] b,
    output logic [WIDTH-1:0] result,
    output logic             zero
);
  `include "operations.svh"

  always_comb begin
    case (operation)
      ADD:      result = a + b;
      SUBTRACT: result = a - b;
      MASK:     result = a & b;
      TOGGLE:   result = a ^ b;
    endcase
  end

  assign zero = result == '0;
endmodule
