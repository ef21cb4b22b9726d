// Drives two transistors in turn, with both off for a dead time between them.
module half_bridge (
    input  wire clk,
    input  wire rst,
    input  wire drive,
    input  wire trip,
    output reg  upper,
    output reg  lower
);
  reg       side;
  reg [1:0] waited;

  always @(posedge clk) begin
    if (rst || trip || drive != side) begin
      side   <= drive;
      waited <= 2'd0;
      upper  <= 1'b0;
      lower  <= 1'b0;
    end else if (waited != 2'd2) begin
      waited <= waited + 2'd1;
    end else begin
      upper <= side;
      lower <= !side;
    end
  end
endmodule
