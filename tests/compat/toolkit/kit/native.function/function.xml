<?xml version="1.0" encoding="UTF-8"?>
<functionModel xmlns="http://www.ibm.com/xmlns/prod/streams/spl/function"
               xmlns:cmn="http://www.ibm.com/xmlns/prod/streams/spl/common">
  <functionSet>
    <headerFileName>functions.h</headerFileName>
    <cppNamespaceName></cppNamespaceName>
    <functions>
      <function><prototype>public rstring spell(int32 number)</prototype></function>
      <function><prototype>public rstring spell(list&lt;int32> numbers)</prototype></function>
      <function>
        <prototype cppName="addOne"><![CDATA[<any K> public void tally(mutable map<K, int32> counts, K key)]]></prototype>
      </function>
      <function><prototype>&lt;tuple T> public int32 attributeCount(T value)</prototype></function>
      <function><prototype>&lt;tuple A, tuple B> public void copyMatching(A source, mutable B target)</prototype></function>
      <function><prototype>public int32 half(int32 number)</prototype></function>
      <function><prototype>public stateful int32 calls()</prototype></function>
      <function><prototype cppName="slip(">public void neverCalled()</prototype></function>
    </functions>
    <dependencies>
      <library>
        <cmn:description>Spells numbers.</cmn:description>
        <cmn:managedLibrary>
          <cmn:lib>spelling</cmn:lib>
          <cmn:lib>streams-stdtk-runtime</cmn:lib>
          <cmn:libPath>../../impl/lib</cmn:libPath>
          <cmn:includePath>../../impl/include</cmn:includePath>
        </cmn:managedLibrary>
      </library>
    </dependencies>
  </functionSet>
  <functionSet>
    <headerFileName></headerFileName>
    <cppNamespaceName>ScaleResults</cppNamespaceName>
    <functions>
      <function><prototype>public int32 currentDivisor()</prototype></function>
    </functions>
  </functionSet>
</functionModel>
