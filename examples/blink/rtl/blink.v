// At 12 MHz, `led` blinks about 0.7 times a second. `glow` is on for a quarter of the time.
module blink (
    input  wire clk,
    output wire led,
    output wire glow
);
  reg [23:0] count = 0;

  always @(posedge clk) count <= count + 24'd1;

  assign led  = count[23];
  assign glow = count[3:2] == 2'd0;
endmodule
