// One decimal digit. `carry` is high in the cycle in which the digit is about to wrap.
module counter (
    input  wire       clk,
    input  wire       rst,
    input  wire       enable,
    output reg  [3:0] digit,
    output wire       carry
);
  assign carry = enable && digit == 4'd9;

  always @(posedge clk) begin
    if (rst || carry) digit <= 4'd0;
    else if (enable) digit <= digit + 4'd1;
  end
endmodule
