`timescale 1ns / 1ps
module pwm_tb;
  reg clk = 0, rst = 1;
  reg [3:0] duty = 0;
  reg [3:0] duties[0:3];
  wire out;
  integer i, high, errors = 0;

  pwm dut (.clk(clk), .rst(rst), .duty(duty), .out(out));

  always #5 clk = ~clk;

  initial begin
    $readmemh("duties.hex", duties, 0, 3);
    duty = duties[0];
    #12 rst = 0;
    for (i = 0; i < 4; i = i + 1) begin
      duty = duties[(i+1)%4];
      high = 0;
      repeat (8) begin
        high = high + out;
        #10;
      end
      if (high !== duties[i]) begin
        $display("WRONG: %0d cycles high for a duty of %0d", high, duties[i]);
        errors = errors + 1;
      end
    end
    if (errors == 0) $display("ALL OK");
    $finish;
  end
endmodule
