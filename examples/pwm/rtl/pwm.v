// `out` is high for `duty` of every 8 cycles. A new duty counts from the next period.
module pwm (
    input  wire       clk,
    input  wire       rst,
    input  wire [3:0] duty,
    output wire       out
);
  reg [2:0] phase;
  reg [3:0] held;

  always @(posedge clk) begin
    phase <= rst ? 3'd0 : phase + 3'd1;
    if (rst || phase == 3'd7) held <= duty;
  end

  assign out = {1'b0, phase} < held;
endmodule
