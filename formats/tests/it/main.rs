mod bsp;
