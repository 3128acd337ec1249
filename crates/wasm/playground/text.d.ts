// The build puts an example's text in the place of its import.
declare module "*.json?text" {
  const text: string;
  export default text;
}
